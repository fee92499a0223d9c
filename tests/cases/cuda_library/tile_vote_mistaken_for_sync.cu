// A tile's vote waits for its threads, but orders no memory.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: data-race
// allow: uninitialized-read
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void exchange(int* out) {
  __shared__ int posted[64];
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  posted[threadIdx.x] = threadIdx.x;  // <- data-race
  tile.any(true);
  out[threadIdx.x] = posted[threadIdx.x ^ 8];  // <- data-race
}
