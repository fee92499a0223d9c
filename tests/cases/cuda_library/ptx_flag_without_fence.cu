// A relaxed reduction with no fence before it releases nothing.
// launch: --grid 1 --block 64 --arg flag=zeros:1 --arg out=zeros:32
// expect: data-race
// allow: uninitialized-read
__global__ void handoff(unsigned* flag, int* out) {
  __shared__ int message[32];
  const int t = threadIdx.x;
  if (t >= 32) {
    message[t - 32] = t;  // <- data-race
    asm volatile("red.relaxed.gpu.global.add.u32 [%0], 1;" ::"l"(flag) : "memory");
  } else {
    unsigned seen;
    do {
      asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
    } while (seen < 32);
    out[t] = message[31 - t];  // <- data-race
  }
}
