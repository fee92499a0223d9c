// A series of 96 Legendre polynomials at 1M points, in doubles.
// The textbook recurrence, with a division in every term.
// launch: --kernel legendre_divided --grid 4096 --block 256 --arg points=random:1048576 --arg coefficients=random:96 --arg out=zeros:1048576 --arg terms=96

extern "C" __global__ void legendre_divided(
    const double* __restrict__ points, const double* __restrict__ coefficients, double* __restrict__ out, int terms) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = points[i], before = 0.0, now = 1.0, sum = 0.0;
  for (int n = 0; n < terms; n++) {
    sum += coefficients[n] * now;
    double next = ((2 * n + 1) * x * now - n * before) / (n + 1);
    before = now;
    now = next;
  }
  out[i] = sum;
}
