// Shuffles of each width, votes, matches and reductions.
// launch: --grid 1 --block 64
// expect: clean
#include <cassert>

constexpr unsigned kAll = 0xffffffff;

__global__ void warps() {
  const int lane = threadIdx.x % warpSize;
  assert(__shfl_sync(kAll, lane, 9, 8) == lane / 8 * 8 + 1 && __shfl_sync(kAll, lane, -1) == 31);
  assert(__shfl_up_sync(kAll, 0.5 * lane, 2, 16) == 0.5 * (lane % 16 < 2 ? lane : lane - 2));
  assert(__shfl_down_sync(kAll, 1ll * lane << 40, 1) == 1ll * min(lane + 1, 31) << 40);
  assert(__shfl_xor_sync(kAll, 1.f * lane, 5) == (lane ^ 5));
  assert(__ballot_sync(kAll, lane % 2) == 0xaaaaaaaa && __any_sync(kAll, lane == 3) && !__all_sync(kAll, lane));
  assert(__uni_sync(kAll, 0) && __match_any_sync(kAll, lane / 4) == 0xfu << lane / 4 * 4);
  int agree;
  assert(__match_all_sync(kAll, 1.5f, &agree) == kAll && agree && __match_all_sync(kAll, lane, &agree) == 0);
  assert(__reduce_add_sync(kAll, lane) == 496 && __reduce_min_sync(kAll, -lane) == -31);
  assert(__reduce_max_sync(kAll, unsigned(-lane)) == kAll && __reduce_or_sync(kAll, 1u << lane) == kAll);
  assert(__syncthreads_count(lane < 3) == 6 && __syncthreads_or(threadIdx.x == 63) && !__syncthreads_and(threadIdx.x));
}
