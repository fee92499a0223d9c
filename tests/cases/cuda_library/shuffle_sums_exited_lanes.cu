// The lanes past the end have left, but the reduction still adds what it reads from them.
// launch: --grid 1 --block 32 --arg in=iota:20 --arg out=zeros:1 --arg n=20
// expect: shuffle-mask
__global__ void sum(const int* in, int* out, int n) {
  if (threadIdx.x >= n) return;
  int total = in[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2) {
    total += __shfl_down_sync(0xffffffff, total, distance);  // <- shuffle-mask
  }
  if (threadIdx.x == 0) *out = total;
}
