// Inline PTX with tied, constant and pointer operands, and registers that span statements.
// launch: --grid 1 --block 32 --arg in=iota:128
// expect: clean
#include <cassert>
#include <cstdint>

__device__ unsigned count_up(unsigned limit) {
  unsigned count = 0;
  asm("{ .reg .pred more; $again%=: add.u32 %0, %0, %2; setp.lt.u32 more, %0, %1; @more bra $again%=; }"
      : "+r"(count) : "r"(limit), "n"(1));
  return count;
}

__global__ void operands(const float* in) {
  __shared__ __align__(16) float staged[128];
  unsigned lane, below, address, elected;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  assert(lane == threadIdx.x && below == (1u << lane) - 1 && count_up(lane + 1) + count_up(2) == lane + 3);

  float4 four;
  asm("ld.global.nc.v4.f32 {%0, %1, %2, %3}, [%4];" : "=f"(four.x), "=f"(four.y), "=f"(four.z), "=f"(four.w) : "l"(in + 4 * lane));
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }" : "=r"(address) : "l"(staged));
  asm volatile("st.shared.v2.f32 [%0 + %3], {%1, %2};" ::"r"(address + 16 * lane), "f"(four.w), "f"(four.x), "n"(8) : "memory");
  assert(staged[4 * lane + 2] == 4 * lane + 3 && staged[4 * lane + 3] == 4 * lane);
  assert(__isShared(staged) && __isGlobal(in) && __cvta_shared_to_generic(address) == staged);

  asm volatile("{ .reg .pred leads;");
  asm volatile("elect.sync _|leads, 0xffffffff;");
  asm volatile("selp.u32 %0, 1, 0, leads; }" : "=r"(elected));
  assert(__popc(__ballot_sync(0xffffffff, elected)) == 1);

  // A bound of 20 that is no segment's end.
  unsigned next, inside;
  asm volatile("{ .reg .pred p; shfl.sync.down.b32 %0|p, %2, 1, 20, -1; selp.u32 %1, 1, 0, p; }" : "=r"(next), "=r"(inside) : "r"(lane));
  assert(inside == (lane < 20) && next == lane + inside);
}
