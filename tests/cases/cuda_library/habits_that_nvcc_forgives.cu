// Older code: register names with one percent sign, shuffles without a mask, a stray pragma, a function that
// returns nothing, and the SIMD intrinsics.
// launch: --grid 1 --block 32 --arg one=1
// expect: clean
#include <cuComplex.h>
#include <omp.h>

__device__ int read_lane(int* lane) { asm("mov.u32 %0, %laneid;" : "=r"(*lane)); }

__global__ void habits(unsigned one) {
  int lane;
  read_lane(&lane);
  register int sum = lane;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor(sum, distance);
#pragma unroll
  assert(sum == 496 && __ballot(lane < 4) == 0xf && __shfl(1.f * lane, 0, 16) == (lane & 16));

  asm volatile(".reg .pred %%unused; setp.eq.u32 %%unused, %%laneid, %laneid;");
  assert(__vadd4(0x01ff7f80 * one, 0x01010101) == 0x02008081 && __vaddus4(0xf0 * one, 0x20) == 0xff);
  assert(__vsubss2(0x80000005 * one, 0x00010007) == 0x8000fffe && __vabsss4(0x80ff * one) == 0x7f01);
  assert(__vcmpgts4(0x01ff * one, 0) == 0xff00 && __vsetgtu4(0x01ff * one, 0) == 0x0101);
  assert(__vsadu4(0xff00ff01 * one, 0x00ff0003) == 767 && __vmaxs2(0xffff0001 * one, 0) == 1);

  int quotient;
  assert(remquof(-7.f * one, 2, &quotient) == 1 && quotient == -4);
  const cuComplex ratio = cuCdivf(make_cuComplex(-5.f * one, 10), make_cuComplex(3, 4));
  assert(fabsf(cuCrealf(ratio) - 1) < 1e-6f && fabsf(cuCimagf(ratio) - 2) < 1e-6f);
}
