// Integer functions and conversions, on values that the compiler cannot know.
// launch: --grid 1 --block 1 --arg one=1
// expect: clean
#include <cassert>

__global__ void integers(int one) {
  assert(min(-one, 1) == -1 && min(-one, 1u) == 1 && max(1ll << 40, 1ll * one) == 1ll << 40 && abs(-one) == 1);
  assert(__popc(0xf0 * one) == 4 && __popcll(-1ll * one) == 64 && __clz(one) == 31 && __clzll(one) == 63);
  assert(__ffs(8 * one) == 4 && __ffs(one - 1) == 0 && __ffsll(1ll * one << 40) == 41);
  assert(__brev(one) == 0x80000000 && __fns(0b101100 * one, 0, 2) == 3 && __fns(0b101100 * one, 4, -1) == 3);
  assert(__mulhi(-one, 2) == -1 && __umulhi(-one, 2) == 1 && __umul64hi(1ull << 63, 4 * one) == 2);
  assert(__mul24(0xffffff * one, 2) == -2 && __umul24(0x1000003 * one, 2) == 6);
  assert(__hadd(INT_MAX * one, INT_MAX) == INT_MAX && __rhadd(one, 2) == 2 && __sad(-one, 3, 10) == 14);
  assert(__byte_perm(0x83221100 * one, 0x77665544, 0xb740) == 0x83774400);
  assert(__funnelshift_l(0xf0000000, one, 4) == 0x1f && __funnelshift_rc(1, 2, 40 * one) == 2);
  assert(__dp4a(0x01ff0203 * one, 0x01010101, 10) == 15 && __dp4a(0x01ff0203u * one, 0x01010101u, 0u) == 261);
  assert(__float2int_rn(2.5f * one) == 2 && __float2int_rd(-0.5f * one) == -1 && __float2uint_ru(0.1f * one) == 1);
  assert(__int2float_rz(16777219 * one) == 16777218.f && __float_as_int(one) == 0x3f800000);
  assert(__hiloint2double(__double2hiint(0.1 * one), __double2loint(0.1)) == 0.1);
  static_assert(alignof(float2) == 8 && alignof(float3) == 4 && alignof(char4) == 4 && alignof(double4) == 16);
}
