// The overlap masks of non-maximum suppression for 6000 boxes, given as corner and size.
// A thread builds the mask of its box against 64 in shared memory.
// launch: --kernel suppress_threads --grid 94,94 --block 64 --arg boxes=random:6000 --arg masks=zeros:564000 --arg n=6000 --arg threshold=0.5

__device__ inline bool overlaps(float4 a, float4 b, float threshold) {
  float width = fmaxf(fminf(a.x + a.z, b.x + b.z) - fmaxf(a.x, b.x), 0.0f);
  float height = fmaxf(fminf(a.y + a.w, b.y + b.w) - fmaxf(a.y, b.y), 0.0f);
  float common = width * height, either = a.z * a.w + b.z * b.w - common;
  return common / either > threshold;
}

extern "C" __global__ void suppress_threads(
    const float4* __restrict__ boxes, unsigned long long* __restrict__ masks, int n, float threshold) {
  if (blockIdx.y > blockIdx.x) return;
  __shared__ float4 others[64];
  int columns = min(n - (int)blockIdx.x * 64, 64), box = blockIdx.y * 64 + threadIdx.x;
  if (threadIdx.x < columns) others[threadIdx.x] = boxes[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  if (box >= n) return;
  float4 mine = boxes[box];
  unsigned long long mask = 0;
  for (int i = blockIdx.x == blockIdx.y ? threadIdx.x + 1 : 0; i < columns; i++)
    if (overlaps(mine, others[i], threshold)) mask |= 1ull << i;
  masks[box * gridDim.x + blockIdx.x] = mask;
}
