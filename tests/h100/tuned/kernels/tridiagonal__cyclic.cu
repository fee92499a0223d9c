// Solves 16384 tridiagonal systems of 128 unknowns; the diagonal is 4 more than its buffer says.
// A block takes a system, by parallel cyclic reduction in shared memory.
// launch: --kernel tridiagonal_cyclic --grid 16384 --block 128 --shared 1536 --arg lower=fill:2097152:0.5,1 --arg diagonal=fill:2097152:0.25,1,0.5,2 --arg upper=fill:2097152:1,0.75 --arg right=fill:2097152:1,2,3,4 --arg x=zeros:2097152 --arg size=128 --arg systems=16384

extern "C" __global__ void tridiagonal_cyclic(
    const float* __restrict__ lower, const float* __restrict__ diagonal, const float* __restrict__ upper,
    const float* __restrict__ right, float* __restrict__ x, int size, int systems) {
  extern __shared__ float rows[];
  float *a = rows, *c = rows + size, *d = rows + 2 * size;
  int i = threadIdx.x, at = blockIdx.x * size + i;
  if (blockIdx.x >= systems) return;
  float scale = __frcp_rn(4.0f + diagonal[at]);
  float my_a = i > 0 ? lower[at] * scale : 0.0f, my_c = i < size - 1 ? upper[at] * scale : 0.0f;
  float my_d = right[at] * scale;
  for (int stride = 1; stride < size; stride *= 2) {
    a[i] = my_a;
    c[i] = my_c;
    d[i] = my_d;
    __syncthreads();
    int up = max(i - stride, 0), down = min(i + stride, size - 1);
    scale = __fdividef(1.0f, 1.0f - my_a * c[up] - my_c * a[down]);
    my_d = (my_d - my_a * d[up] - my_c * d[down]) * scale;
    my_a = -my_a * a[up] * scale;
    my_c = -my_c * c[down] * scale;
    __syncthreads();
  }
  x[at] = my_d;
}
