// Sixteen counters for each thread in shared memory, with each bin's counters side by side.
// launch: --kernel tally_by_bin --grid 1536 --block 128 --arg in=iota:6291456 --arg out=zeros:196608

extern "C" __global__ void tally_by_bin(const unsigned* in, int* out) {
  __shared__ int counts[2048];
  int t = threadIdx.x;
#pragma unroll
  for (int b = 0; b < 16; b++) {
    counts[(b) * 128 + t] = 0;
  }
#pragma unroll 4
  for (int k = 0; k < 32; k++) {
    unsigned v = in[blockIdx.x * 4096 + k * 128 + t];
    int bin = (v >> 5) & 15;
    counts[(bin) * 128 + t] += 1;
  }
  out[blockIdx.x * 128 + t] = counts[(3) * 128 + t];
}
