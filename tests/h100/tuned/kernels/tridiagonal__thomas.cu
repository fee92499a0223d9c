// Solves 16384 tridiagonal systems of 128 unknowns; the diagonal is 4 more than its buffer says.
// A thread sweeps a contiguous system, with its factors in private arrays.
// launch: --kernel tridiagonal_thomas --grid 256 --block 64 --arg lower=fill:2097152:0.5,1 --arg diagonal=fill:2097152:0.25,1,0.5,2 --arg upper=fill:2097152:1,0.75 --arg right=fill:2097152:1,2,3,4 --arg x=zeros:2097152 --arg size=128 --arg systems=16384

extern "C" __global__ void tridiagonal_thomas(
    const float* __restrict__ lower, const float* __restrict__ diagonal, const float* __restrict__ upper,
    const float* __restrict__ right, float* __restrict__ x, int size, int systems) {
  int system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= systems) return;
  float c[128], d[128];
  float last_c = 0.0f, last_d = 0.0f;
  for (int i = 0; i < size; i++) {
    int at = system * size + i;
    float scale = 1.0f / (4.0f + diagonal[at] - lower[at] * last_c);
    c[i] = last_c = upper[at] * scale;
    d[i] = last_d = (right[at] - lower[at] * last_d) * scale;
  }
  float next = 0.0f;
  for (int i = size - 1; i >= 0; i--) {
    next = d[i] - c[i] * next;
    x[system * size + i] = next;
  }
}
