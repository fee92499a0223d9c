// Cross-entropy loss and its gradient for 512 rows of 12000 logits.
// A warp reads its row three times, which leaves the card underfilled.
// launch: --kernel crossentropy_warp --grid 128 --block 128 --arg logits=fill:6144000:0.5,-1,2,0.25,3 --arg targets=random:512 --arg losses=zeros:512 --arg gradient=zeros:6144000 --arg classes=12000

__device__ __forceinline__ float warp_sum(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x += __shfl_xor_sync(0xffffffff, x, offset);
  return x;
}

__device__ __forceinline__ float warp_max(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x = fmaxf(x, __shfl_xor_sync(0xffffffff, x, offset));
  return x;
}

extern "C" __global__ void crossentropy_warp(
    const float* __restrict__ logits, const int* __restrict__ targets, float* __restrict__ losses,
    float* __restrict__ gradient, int classes) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  const float* x = logits + row * classes;
  float top = -1e30f, sum = 0.0f;
  for (int i = lane; i < classes; i += 32) top = fmaxf(top, x[i]);
  top = warp_max(top);
  for (int i = lane; i < classes; i += 32) sum += expf(x[i] - top);
  sum = warp_sum(sum);
  int target = targets[row];
  if (lane == 0) losses[row] = logf(sum) + top - x[target];
  for (int i = lane; i < classes; i += 32) gradient[row * classes + i] = expf(x[i] - top) / sum - (i == target);
}
