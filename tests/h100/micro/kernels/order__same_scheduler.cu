// One warp chases hits in L1 while a warp of the same scheduler chases misses.
// launch: --kernel order_same_scheduler --grid 128 --block 160 --arg next=iota:8388608 --arg out=zeros:20480

extern "C" __global__ void order_same_scheduler(const int* next, int* out) {
  int t = threadIdx.x;
  int p = t % 8;
  if (t / 32 == 0) {
#pragma unroll 8
    for (int k = 0; k < 512; k++) p = (next[p] + 32) & 127;
  } else if (t / 32 == 4) {
    p += blockIdx.x * 65536 + 1024;
#pragma unroll 8
    for (int k = 0; k < 64; k++) p = (next[p] + 64) & 8388607;
  }
  out[blockIdx.x * 160 + t] = p;
}
