// Many products of 8x8 matrices, staged with asynchronous copies.
// launch: --kernel batched_copied --grid 8192 --block 256 --arg a=fill:2097152:1 --arg b=iota:2097152 --arg out=zeros:2097152

#include <cuda_pipeline.h>

extern "C" __global__ void batched_copied(const float* a, const float* b, float* out) {
  __shared__ float left[256];
  __shared__ float right[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + threadIdx.x;
  __pipeline_memcpy_async(&left[t], &a[i], 4);
  __pipeline_memcpy_async(&right[t], &b[i], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  int base = t / 64 * 64, row = t % 64 / 8, col = t % 8;
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 8; k++) {
    float x = left[base + row * 8 + k];
    float y = right[base + k * 8 + col];
    sum += x * y;
  }
  out[i] = sum;
}
