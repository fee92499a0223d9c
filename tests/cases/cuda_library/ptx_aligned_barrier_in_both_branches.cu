// With .aligned, all threads of a warp must execute the same barrier instruction.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: barrier-divergence

__global__ void arms(int* out) {
  __shared__ int posted[64];
  const int t = threadIdx.x;
  posted[t] = t;
  if (t % 2 == 0) {
    asm volatile("barrier.sync.aligned 0;" ::: "memory");  // <- barrier-divergence
    out[t] = posted[63 - t];
  } else {
    asm volatile("barrier.sync.aligned 0;" ::: "memory");  // <- barrier-divergence
    out[t] = -posted[63 - t];
  }
  int odd;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, %2, 32, p; }" : "=r"(odd) : "r"(t % 2), "r"(1 + t / 32) : "memory");
}
