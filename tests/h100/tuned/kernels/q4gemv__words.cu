// An 8192x4096 matrix of 4-bit weights, with a scale for each 32, times a vector.
// A warp takes a row, and each lane converts eight weights at a time.
// launch: --kernel q4gemv_words --grid 2048 --block 128 --arg weights=fill:4194304:0xf35ca712 --arg scales=fill:1048576:0.5,0.25 --arg x=random:1024 --arg y=zeros:8192 --arg columns=4096

#include <cuda_fp16.h>

__device__ __forceinline__ float warp_sum(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x += __shfl_xor_sync(0xffffffff, x, offset);
  return x;
}

constexpr int ROWS = 1;

__device__ __forceinline__ float weight(unsigned packed, int k) { return float(int(packed >> 4 * k & 15) - 8); }

extern "C" __global__ void q4gemv_words(
    const unsigned* __restrict__ weights, const __half* __restrict__ scales, const float4* __restrict__ x,
    float* __restrict__ y, int columns) {
  int row = (blockIdx.x * 4 + threadIdx.x / 32) * ROWS, lane = threadIdx.x % 32;
  int words = columns / 8;
  float sum[ROWS] = {};
#pragma unroll 2
  for (int word = lane; word < words; word += 32) {
    float4 low = x[2 * word], high = x[2 * word + 1];
    float v[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      unsigned packed = weights[(row + r) * words + word];
      float part = 0.0f;
#pragma unroll
      for (int k = 0; k < 8; k++) part += weight(packed, k) * v[k];
      sum[r] += part * __half2float(scales[((row + r) * words + word) / 4]);
    }
  }
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    float total = warp_sum(sum[r]);
    if (lane == 0) y[row + r] = total;
  }
}
