// Places 1M bodies on their elliptic orbits by solving Kepler's equation in double precision.
// Three of Halley's steps in fast single precision, then one in double.
// launch: --kernel kepler_mixed --grid 4096 --block 256 --arg phases=random:1048576 --arg eccentricities=random:1048576 --arg positions=zeros:1048576 --arg n=1048576 --arg limit=0.9

constexpr double PI = 3.14159265358979323846;

extern "C" __global__ void kepler_mixed(
    const double* __restrict__ phases, const double* __restrict__ eccentricities, double2* __restrict__ positions,
    int n, double limit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double mean = 2.0 * PI * (phases[i] - 0.5), e = limit * eccentricities[i];
  float rough_mean = mean, rough_e = e, guess = rough_mean + copysignf(0.85f * rough_e, rough_mean);
#pragma unroll
  for (int iteration = 0; iteration < 3; iteration++) {
    float bend = rough_e * __sinf(guess), slope = 1.0f - rough_e * __cosf(guess), miss = guess - bend - rough_mean;
    guess -= __fdividef(miss * slope, slope * slope - 0.5f * miss * bend);
  }
  double s, c;
  sincos((double)guess, &s, &c);
  double slope = 1.0 - e * c, miss = guess - e * s - mean;
  double step = miss * slope / (slope * slope - 0.5 * miss * e * s);
  // The step is so small that a short series turns the sine and cosine by it.
  double shrink = 1.0 - 0.5 * step * step;
  positions[i] = make_double2(c * shrink + s * step - e, sqrt(1.0 - e * e) * (s * shrink - c * step));
}
