// Dependent ballots.
// launch: --kernel shuffle_ballot --grid 132 --block 1024 --arg out=zeros:135168

extern "C" __global__ void shuffle_ballot(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i;
#pragma unroll 8
  for (int k = 0; k < 512; k++) {
    v += __ballot_sync(0xffffffffu, v > k);
  }
  out[i] = v;
}
