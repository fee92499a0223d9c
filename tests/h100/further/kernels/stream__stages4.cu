// 32 tiles of 4 KB for each block, through 4 stages of asynchronous copies.
// launch: --kernel stream_stages4 --grid 264 --block 128 --arg in=fill:2162688:1 --arg out=zeros:33792

#include <cuda_pipeline.h>

extern "C" __global__ void stream_stages4(const float4* in, float* out) {
  __shared__ __align__(16) float tile[4][1024];
  int t = threadIdx.x;
  const float4* mine = in + blockIdx.x * 32 * 256;
  float sum = 0.0f;
#pragma unroll 1
  for (int k = 1 - 4; k < 32; k++) {
    int next = k + 3;
    if (next < 32) {
      __pipeline_memcpy_async(&tile[next % 4][t * 4], &mine[next * 256 + t], 16);
      __pipeline_memcpy_async(&tile[next % 4][t * 4 + 512], &mine[next * 256 + 128 + t], 16);
    }
    __pipeline_commit();
    if (k < 0) continue;
    __pipeline_wait_prior(3);
    __syncthreads();
#pragma unroll
    for (int j = 0; j < 8; j++) {
      float v = tile[k % 4][j * 128 + 127 - t];
      sum = sum * 0.5f + v * v;
    }
    __syncthreads();
  }
  out[blockIdx.x * 128 + t] = sum;
}
