// A 9-point window, staged with 16-byte asynchronous copies.
// launch: --kernel window_copied --grid 16384 --block 256 --arg in=iota:4194312 --arg out=zeros:4194304

#include <cuda_pipeline.h>

extern "C" __global__ void window_copied(const float* in, float* out) {
  __shared__ __align__(16) float tile[264];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  if (t < 66) {
    __pipeline_memcpy_async(&tile[4 * t], &in[blockIdx.x * 256 + 4 * t], 16);
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 9; k++) {
    float v = tile[t + k];
    sum += v * (float)(k + 1);
  }
  out[i] = sum;
}
