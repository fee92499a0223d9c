// One warp only produces and two only consume.
// launch: --grid 1 --block 96 --arg in=iota:320 --arg out=zeros:64
// expect: clean
#include <cassert>
#include <cooperative_groups.h>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

__global__ void sums(const int* in, int* out) {
  __shared__ int stage[2][64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const bool produces = warp.meta_group_rank() == 2;
  auto pipeline = cuda::make_pipeline(block, &state, produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int k = 0; k < 5; ++k) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(warp, stage[k % 2], in + 64 * k, sizeof stage[0], pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      out[threadIdx.x] += stage[k % 2][threadIdx.x];
      pipeline.consumer_release();
    }
  }
  assert(produces || out[threadIdx.x] == 5 * threadIdx.x + 640);
}
