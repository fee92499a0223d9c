// A stage is released before it is read, so the next copy may overwrite it.
// launch: --grid 2 --block 64 --arg in=iota:640 --arg out=zeros:128
// expect: async-copy-race
// allow: uninitialized-read
#include <cooperative_groups.h>
#include <cuda/pipeline>

__device__ int sum_tiles(const int* in) {
  __shared__ int stage[2][128];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  int sum = 0;
  for (int read = 0, fetched = 0; read < 5; ++read) {
    for (; fetched < 5 && fetched < read + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stage[fetched % 2], in + 128 * fetched, sizeof stage[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    pipeline.consumer_release();
    sum += stage[read % 2][127 - threadIdx.x];  // <- async-copy-race
  }
  return sum;
}

__global__ void sums(const int* in, int* out) {
  int& sum = out[blockIdx.x * 64 + threadIdx.x];
  for (int round = 0; round < 2; ++round) {
    sum += sum_tiles(in);
    __syncthreads();
  }
}
