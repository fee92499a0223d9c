// The maths library without any header, against known values.
// launch: --grid 1 --block 1 --arg one=1
// expect: clean
#include <cassert>

__device__ bool near(double value, double expected) { return fabs(value - expected) <= 1e-6 * fabs(expected); }

__global__ void maths(float one) {
  static_assert(sizeof(sqrt(one)) == 4 && sizeof(sqrt(2)) == 8 && sizeof(pow(one, 2)) == 4);
  assert(sqrtf(4 * one) == 2 && rsqrt(4 * one) == 0.5f && pow(3 * one, 2) == 9 && std::exp(0 * one) == 1);
  assert(near(__expf(one), M_E) && near(__logf(2 * one), M_LN2) && near(atan2(one, 1), M_PI_4));
  assert(fminf(one, NAN) == 1 && __saturatef(2 * one) == 1 && fdimf(one, 3) == 0 && __fdividef(one, 4) == 0.25f);
  assert(isnan(sqrt(-one)) && isinf(one / 0) && !isfinite(one / 0) && signbit(-0.f * one) && !signbit(one));
  assert(lrintf(2.5f * one) == 2 && lroundf(2.5f * one) == 3 && ilogbf(9 * one) == 3 && ldexpf(one, 4) == 16);
  assert(nextafterf(one, 2) == 1 + 0x1p-23f && nextafter(0.0 * one, -1.0) == -0x1p-1074);
  assert(sinpif(one) == 0 && cospif(one) == -1 && cospi(0.5 * one) == 0 && near(sinpi(one / 6.0), 0.5));
  assert(near(erfinvf(0.5f * one), 0.4769362762) && near(erfinv(-1e-20 * one), -8.862269255e-21));
  assert(near(normcdfinv(1e-10 * one), -6.361340902) && near(normcdff(one), 0.8413447461) && isinf(erfinvf(one)));
  assert(near(norm3df(one, 2, 2), 3) && near(rcbrtf(8 * one), 0.5));

  int exponent;
  float whole, sine, cosine;
  assert(frexpf(12 * one, &exponent) == 0.75f && exponent == 4);
  assert(modff(-2.5f * one, &whole) == -0.5f && whole == -2);
  sincosf(0 * one, &sine, &cosine);
  assert(sine == 0 && cosine == 1);

  const float tiny = 1e-30f * one, step = 0x1p-23f;
  assert(__fadd_ru(1, tiny) == 1 + step && __fadd_rd(1, tiny) == 1 && __fsub_rz(1, tiny) == 1 - step / 2);
  assert(__fmul_ru(tiny, tiny) == 0x1p-149f && __fmul_rz(1 / tiny, -1 / tiny) == -__FLT_MAX__ && signbit(__fsub_rd(one, 1)));
  assert(__ddiv_ru(one, -3) > __ddiv_rd(one, -3) && __ddiv_rz(one, -3) == __ddiv_ru(one, -3) && __frcp_ru(4 * one) == 0.25f);
  assert(__fsqrt_ru(2 * one) == __fsqrt_rd(2 * one) + step && __fmaf_ru(tiny, tiny, 1) == 1 + step);

  // The product is 1 - 2^-26, which only a fused operation keeps.
  const float above = one + 0x1p-13f, below = one - 0x1p-13f;
  assert(above * below - 1 == -0x1p-26f && __fmul_rn(above, below) - 1 == 0);
}
