// An 8192x4096 matrix of 4-bit weights, with a scale for each 32, times a vector.
// A warp takes a row, and each lane one byte at a time.
// launch: --kernel q4gemv_bytes --grid 2048 --block 128 --arg weights=fill:16777216:18,167,92,243 --arg scales=fill:1048576:0.5,0.25 --arg x=random:4096 --arg y=zeros:8192 --arg columns=4096

#include <cuda_fp16.h>

__device__ __forceinline__ float warp_sum(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x += __shfl_xor_sync(0xffffffff, x, offset);
  return x;
}

extern "C" __global__ void q4gemv_bytes(
    const unsigned char* __restrict__ weights, const __half* __restrict__ scales, const float* __restrict__ x,
    float* __restrict__ y, int columns) {
  int row = blockIdx.x * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0.0f;
  for (int column = 2 * lane; column < columns; column += 64) {
    int at = row * columns + column;
    int pair = weights[at / 2];
    float scale = __half2float(scales[at / 32]);
    sum += ((pair & 15) - 8) * scale * x[column];
    sum += ((pair >> 4) - 8) * scale * x[column + 1];
  }
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
