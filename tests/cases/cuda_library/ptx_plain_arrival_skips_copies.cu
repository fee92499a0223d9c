// A plain arrival does not wait for the thread's copies.
// launch: --grid 1 --block 64 --arg in=iota:30 --arg out=zeros:32 --arg n=30
// expect: async-copy-race
// allow: uninitialized-read
#include <cstdint>

__global__ void staged(const int* in, int* out, int n) {
  __shared__ int tile[32];
  __shared__ uint64_t landed;
  const int t = threadIdx.x;
  if (t == 0) asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(&landed), "n"(32) : "memory");
  __syncthreads();
  if (t < 32) {
    asm volatile("{ .reg .pred past; setp.ge.s32 past, %2, %3; cp.async.ca.shared::cta.global [%0], [%1], 4, past; }"
                 ::"l"(__cvta_generic_to_shared(tile + t)), "l"(in + t), "r"(t), "r"(n) : "memory");
    asm volatile("mbarrier.arrive.b64 _, [%0];" ::"l"(&landed) : "memory");
  } else {
    asm volatile("{ .reg .pred p; poll: mbarrier.test_wait.parity.b64 p, [%0], 0; @p bra.uni done; nanosleep.u32 20; bra.uni poll; done: }" ::"l"(&landed) : "memory");
    out[t - 32] = tile[t - 32];  // <- async-copy-race
  }
}
