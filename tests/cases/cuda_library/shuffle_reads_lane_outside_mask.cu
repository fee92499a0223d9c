// The first step reads lanes that are not in the mask, and the result is stored.
// launch: --grid 1 --block 40 --arg out=zeros:40
// expect: shuffle-mask

__global__ void ragged(int* out) {
  const int t = threadIdx.x;
  const unsigned mask = __ballot_sync(0xffffffff, t % 32 < 8);
  if (t % 32 < 8) {
    int sum = 1;
    for (int gap = 8; gap > 0; gap /= 2) sum += __shfl_xor_sync(mask, sum, gap);  // <- shuffle-mask
    out[t] = sum;
  }
}
