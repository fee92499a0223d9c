// One k-means step: 131072 points of 16 features join the nearest of 32 centres and add to its sums.
// The point is in registers; the centres and the sums of a block are in shared memory.
// launch: --kernel kmeans_shared --grid 512 --block 256 --arg points=random:2097152 --arg centres=random:512 --arg labels=zeros:131072 --arg sums=zeros:544 --arg n=131072 --arg clusters=32

constexpr int FEATURES = 16;

extern "C" __global__ void kmeans_shared(
    const float* __restrict__ points, const float* __restrict__ centres, int* __restrict__ labels, float* sums, int n,
    int clusters) {
  __shared__ float centre[32 * FEATURES], partial[32 * (FEATURES + 1)];
  int i = blockIdx.x * 256 + threadIdx.x;
  for (int k = threadIdx.x; k < clusters * FEATURES; k += 256) centre[k] = centres[k];
  for (int k = threadIdx.x; k < clusters * (FEATURES + 1); k += 256) partial[k] = 0.0f;
  float point[FEATURES];
#pragma unroll
  for (int f = 0; f < FEATURES; f++) point[f] = points[f * n + i];
  __syncthreads();
  float best = 1e30f;
  int label = 0;
  for (int c = 0; c < clusters; c++) {
    float distance = 0.0f;
#pragma unroll
    for (int f = 0; f < FEATURES; f++) {
      float gap = point[f] - centre[c * FEATURES + f];
      distance += gap * gap;
    }
    if (distance < best) {
      best = distance;
      label = c;
    }
  }
  labels[i] = label;
#pragma unroll
  for (int f = 0; f < FEATURES; f++) atomicAdd(&partial[label * (FEATURES + 1) + f], point[f]);
  atomicAdd(&partial[label * (FEATURES + 1) + FEATURES], 1.0f);
  __syncthreads();
  for (int k = threadIdx.x; k < clusters * (FEATURES + 1); k += 256) atomicAdd(&sums[k], partial[k]);
}
