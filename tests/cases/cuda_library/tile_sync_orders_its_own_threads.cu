// Threads exchange values inside a tile of 16, which the tile's sync orders.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: clean
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void exchange(int* out) {
  __shared__ int posted[64];
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  posted[threadIdx.x] = threadIdx.x;
  tile.sync();
  out[threadIdx.x] = posted[threadIdx.x ^ 8];
}
