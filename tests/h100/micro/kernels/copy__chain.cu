// One warp waits for each 16-byte asynchronous copy before the next.
// launch: --kernel copy_chain --grid 1 --block 32 --arg in=zeros:32 --arg out=zeros:32

#include <cuda_pipeline.h>

extern "C" __global__ void copy_chain(const float4* in, float* out) {
  __shared__ float4 cells[32];
  int t = threadIdx.x;
#pragma unroll 8
  for (int k = 0; k < 128; k++) {
    __pipeline_memcpy_async(&cells[t], &in[t], 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }
  out[t] = cells[t].x;
}
