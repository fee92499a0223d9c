// A block of 40 threads shuffles and votes with masks of the lanes that take part.
// launch: --grid 1 --block 40 --arg out=zeros:40
// expect: clean
#include <cassert>

__global__ void ragged(int* out) {
  const int t = threadIdx.x;
  const unsigned mask = __ballot_sync(0xffffffff, t % 32 < 8);
  if (t % 32 < 8) {
    int sum = 1;
    for (int gap = 4; gap > 0; gap /= 2) sum += __shfl_xor_sync(mask, sum, gap);
    out[t] = sum;
    assert(sum == 8);
  }
}
