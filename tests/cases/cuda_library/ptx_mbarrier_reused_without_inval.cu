// The second round initialises an mbarrier that is still valid.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: mbarrier-misuse
#include <cstdint>

__global__ void rounds(int* out) {
  __shared__ int posted[64];
  __shared__ uint64_t gate;
  const int t = threadIdx.x;
  const uint32_t address = __cvta_generic_to_shared(&gate);
  for (int round = 0; round < 2; ++round) {
    if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 128;" ::"r"(address) : "memory");  // <- mbarrier-misuse
    __syncthreads();
    posted[t] = round;
    uint64_t token;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1], 2;" : "=l"(token) : "r"(address) : "memory");
    asm volatile("{ .reg .pred p; poll: mbarrier.try_wait.shared.b64 p, [%0], %1, 1000; @!p bra poll; }" ::"r"(address), "l"(token) : "memory");
    out[t] += posted[63 - t];
    __syncthreads();
  }
}
