// One k-means step: 131072 points of 16 features join the nearest of 32 centres and add to its sums.
// Loops of run-time length over global memory, and global atomics into 32 copies of the sums.
// launch: --kernel kmeans_global --grid 512 --block 256 --arg points=random:2097152 --arg centres=random:512 --arg labels=zeros:131072 --arg sums=zeros:17408 --arg n=131072 --arg clusters=32 --arg features=16

extern "C" __global__ void kmeans_global(
    const float* __restrict__ points, const float* __restrict__ centres, int* __restrict__ labels, float* sums, int n,
    int clusters, int features) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float best = 1e30f;
  int label = 0;
  for (int c = 0; c < clusters; c++) {
    float distance = 0.0f;
    for (int f = 0; f < features; f++) {
      float gap = points[f * n + i] - centres[c * features + f];
      distance += gap * gap;
    }
    if (distance < best) {
      best = distance;
      label = c;
    }
  }
  labels[i] = label;
  float* mine = sums + (blockIdx.x % 32 * clusters + label) * (features + 1);
  for (int f = 0; f < features; f++) atomicAdd(&mine[f], points[f * n + i]);
  atomicAdd(&mine[features], 1.0f);
}
