// The whole block produces and consumes, with no other barrier. The shared state serves two pipelines in turn.
// launch: --grid 2 --block 64 --arg in=iota:640 --arg out=zeros:128
// expect: clean
#include <cassert>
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
    sum += stage[read % 2][127 - threadIdx.x];
    pipeline.consumer_release();
  }
  return sum;
}

__global__ void sums(const int* in, int* out) {
  int& sum = out[blockIdx.x * 64 + threadIdx.x];
  for (int round = 0; round < 2; ++round) {
    sum += sum_tiles(in);
    __syncthreads();
  }
  assert(sum == 2 * (5 * (127 - threadIdx.x) + 1280));
}
