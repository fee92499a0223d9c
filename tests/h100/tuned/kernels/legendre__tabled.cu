// A series of 96 Legendre polynomials at 1M points, in doubles.
// The factors of the recurrence are in shared memory, and each thread takes four points.
// launch: --kernel legendre_tabled --grid 1024 --block 256 --arg points=random:1048576 --arg coefficients=random:96 --arg out=zeros:1048576 --arg terms=96

extern "C" __global__ void legendre_tabled(
    const double* __restrict__ points, const double* __restrict__ coefficients, double* __restrict__ out, int terms) {
  __shared__ double weight[96], rise[96], fall[96];
  int t = threadIdx.x, first = blockIdx.x * 1024 + t;
  if (t < terms) {
    weight[t] = coefficients[t];
    rise[t] = (2.0 * t + 1.0) / (t + 1.0);
    fall[t] = t / (t + 1.0);
  }
  __syncthreads();
  double x[4], before[4] = {}, now[4] = {1.0, 1.0, 1.0, 1.0}, sum[4] = {};
  for (int k = 0; k < 4; k++) x[k] = points[first + 256 * k];
  for (int n = 0; n < terms; n++) {
#pragma unroll
    for (int k = 0; k < 4; k++) {
      sum[k] += weight[n] * now[k];
      double next = rise[n] * x[k] * now[k] - fall[n] * before[k];
      before[k] = now[k];
      now[k] = next;
    }
  }
  for (int k = 0; k < 4; k++) out[first + 256 * k] = sum[k];
}
