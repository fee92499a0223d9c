// Ranks, shuffles, reductions and scans of tiles and of coalesced groups.
// launch: --grid 2 --block 32,4
// expect: clean
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__device__ int size_after_sync(cg::thread_group group) {
  group.sync();
  return group.size();
}

__global__ void collectives() {
  __shared__ int count;
  cg::thread_block block = cg::this_thread_block();
  const int t = block.thread_rank();
  assert(t == threadIdx.y * 32 + threadIdx.x && cg::this_grid().thread_rank() == blockIdx.x * 128 + t);
  cg::invoke_one(block, [&] { count = 0; });

  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto eight = cg::tiled_partition<8>(warp);
  const int rank = eight.thread_rank();
  assert(rank == t % 8 && eight.meta_group_rank() == t % 32 / 8 && warp.meta_group_size() == 4);
  assert(eight.ballot(rank < 2) == 3 && eight.any(rank == 7) && eight.shfl(t, 0) == t - rank);
  assert(eight.shfl_xor(make_float3(t, 0, -t), 1).z == -(t ^ 1) && eight.shfl_up(char(rank), 1) == max(rank - 1, 0));
  assert(cg::reduce(eight, rank, cg::plus<int>()) == 28 && cg::reduce(warp, 0.5f * (t % 32), cg::greater<float>()) == 15.5f);
  assert(cg::reduce(eight, rank + 1, [](int a, int b) { return a * b; }) == 40320);
  assert(cg::inclusive_scan(eight, 2) == 2 * rank + 2 && cg::exclusive_scan(warp, 1) == t % 32);
  assert(size_after_sync(block) == 128 && size_after_sync(eight) == 8 && size_after_sync(cg::tiled_partition(block, 4)) == 4);

  auto pair_of_warps = cg::tiled_partition<64>(block);
  assert(cg::reduce(pair_of_warps, t, cg::less<int>()) == t / 64 * 64 && pair_of_warps.shfl(t, 63) == t / 64 * 64 + 63);

  const cg::coalesced_group odd_or_even = cg::binary_partition(warp, t % 2);
  assert(odd_or_even.size() == 16 && odd_or_even.thread_rank() == t % 32 / 2 && odd_or_even.ballot(t % 32 < 4) == 3);
  assert(cg::reduce(odd_or_even, t % 2, cg::plus<int>()) == t % 2 * 16);
  if (t % 4 == 0) {
    const cg::coalesced_group active = cg::coalesced_threads();
    const int slot = cg::exclusive_scan_update(active, cuda::atomic_ref<int, cuda::thread_scope_block>(count), 1);
    assert(slot < 32 && active.shfl(slot, 0) + active.thread_rank() == slot);
  }
  cg::sync(block);
  assert(count == 32);
}
