// Places 1M bodies on their elliptic orbits by solving Kepler's equation in double precision.
// Newton's method until it converges.
// launch: --kernel kepler_newton --grid 4096 --block 256 --arg phases=random:1048576 --arg eccentricities=random:1048576 --arg positions=zeros:1048576 --arg n=1048576 --arg limit=0.9

constexpr double PI = 3.14159265358979323846;

extern "C" __global__ void kepler_newton(
    const double* __restrict__ phases, const double* __restrict__ eccentricities, double2* __restrict__ positions,
    int n, double limit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double mean = 2.0 * PI * (phases[i] - 0.5), e = limit * eccentricities[i];
  double anomaly = mean + copysign(0.85 * e, mean), s, c;
  for (int iteration = 0; iteration < 20; iteration++) {
    sincos(anomaly, &s, &c);
    double step = (anomaly - e * s - mean) / (1.0 - e * c);
    if (fabs(step) < 1e-13) break;
    anomaly -= step;
  }
  positions[i] = make_double2(c - e, sqrt(1.0 - e * e) * s);
}
