// Leaving two stages pending is wrong for the last two, when no newer ones follow.
// launch: --grid 1 --block 32 --arg in=iota:768 --arg out=zeros:32
// expect: async-copy-race
// allow: uninitialized-read
#include <cuda/pipeline>

__global__ void sums(const float4* in, float* out) {
  __shared__ float4 ring[3][32];
  const int t = threadIdx.x;
  auto pipeline = cuda::make_pipeline();
  float sum = 0;
  for (int read = 0, fetched = 0; read < 6; ++read) {
    for (; fetched < 6 && fetched < read + 3; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&ring[fetched % 3][t], &in[32 * fetched + t], sizeof(float4), pipeline);
      pipeline.producer_commit();
    }
    cuda::pipeline_consumer_wait_prior<2>(pipeline);
    sum += ring[read % 3][t].w;  // <- async-copy-race
    pipeline.consumer_release();
  }
  out[t] = sum;
}
