// 64 tiles; the next one is copied asynchronously while this one is used.
// launch: --kernel prefetch_copied --grid 264 --block 256 --arg in=iota:4325632 --arg out=zeros:67584

#include <cuda_pipeline.h>

extern "C" __global__ void prefetch_copied(const float* in, float* out) {
  __shared__ float tile[2][256];
  int t = threadIdx.x;
  float sum = 0.0f;
  __pipeline_memcpy_async(&tile[0][t], &in[blockIdx.x * 64 * 256 + t], 4);
  __pipeline_commit();
#pragma unroll 1
  for (int k = 0; k < 64; k++) {
    if (k < 63) {
      __pipeline_memcpy_async(&tile[(k + 1) & 1][t], &in[(blockIdx.x * 64 + k + 1) * 256 + t], 4);
    }
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 32; j++) {
      float v = tile[k & 1][(t + j * 8) & 255];
      sum = sum * 0.5f + v;
    }
    __syncthreads();
  }
  out[blockIdx.x * 256 + t] = sum;
}
