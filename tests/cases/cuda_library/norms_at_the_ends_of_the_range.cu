// Lengths and their reciprocals neither overflow nor underflow on the way to a result that a float can hold.
// launch: --grid 1 --block 1 --arg one=1
// expect: clean
#include <cassert>

__device__ bool near(double value, double expected) { return fabs(value - expected) <= 1e-5 * fabs(expected); }

__global__ void norms(float one) {
  const float large = 1e30f * one, small = 1e-30f * one, largest = 3e38f * one;
  assert(near(hypotf(3 * large, 4 * large), 5e30) && near(hypotf(3 * small, 4 * small), 5e-30));
  assert(near(norm3df(large, 2 * large, 2 * large), 3e30) && near(norm4df(small, small, small, small), 2e-30));
  assert(near(rhypotf(3 * small, 4 * small), 2e29) && near(rhypotf(largest, largest), 1 / (3e38 * M_SQRT2)));
  assert(near(rnorm3df(largest, largest, 0), 1 / (3e38 * M_SQRT2)));
  assert(near(rnorm4df(largest, largest, largest, largest), 1 / 6e38));
  assert(near(rnorm4d(1e308 * one, 1e308, 1e308, 1e308), 5e-309) && rhypotf(INFINITY, one) == 0);
  const float components[] = {largest, largest, largest, largest};
  assert(near(rnormf(4, components), 1 / 6e38) && normf(1, components) == largest);
}
