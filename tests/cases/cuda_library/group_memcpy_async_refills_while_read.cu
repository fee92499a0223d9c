// Nothing holds back the next copy until the block has read the stage.
// launch: --grid 1 --block 64 --arg in=iota:512 --arg out=zeros:64
// expect: async-copy-race
// allow: uninitialized-read
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

namespace cg = cooperative_groups;

__global__ void sums(const int* in, int* out) {
  __shared__ int stage[2][128];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, stage[0], 128, in, 512);
  int sum = 0;
  for (int k = 0; k < 4; ++k) {
    if (k < 3) {
      cg::memcpy_async(block, stage[(k + 1) % 2], in + 128 * (k + 1), sizeof stage[0]);
      cg::wait_prior<1>(block);
    } else {
      cg::wait(block);
    }
    sum += stage[k % 2][127 - threadIdx.x];  // <- async-copy-race
  }
  out[threadIdx.x] = sum;
}
