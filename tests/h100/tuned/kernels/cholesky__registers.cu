// Cholesky factors of 32768 interleaved 16x16 matrices, packed as triangles, with 16 added to the diagonal.
// A thread keeps a whole matrix in registers.
// launch: --kernel cholesky_registers --grid 256 --block 128 --arg in=fill:4456448:0.5,0.25,0.75,0.125 --arg out=zeros:4456448 --arg count=32768

constexpr int N = 16;

__device__ constexpr int packed(int row, int column) { return row * (row + 1) / 2 + column; }

extern "C" __global__ void __launch_bounds__(128) cholesky_registers(
    const float* __restrict__ in, float* __restrict__ out, int count) {
  int matrix = blockIdx.x * blockDim.x + threadIdx.x;
  float a[N * (N + 1) / 2];
#pragma unroll
  for (int e = 0; e < N * (N + 1) / 2; e++) a[e] = in[e * count + matrix];
#pragma unroll
  for (int k = 0; k < N; k++) {
    a[packed(k, k)] += N;
    float scale = rsqrtf(a[packed(k, k)]);
#pragma unroll
    for (int i = 0; i < N; i++)
      if (i >= k) a[packed(i, k)] *= scale;
#pragma unroll
    for (int i = 0; i < N; i++)
#pragma unroll
      for (int j = 0; j < N; j++)
        if (j > k && j <= i) a[packed(i, j)] -= a[packed(i, k)] * a[packed(j, k)];
  }
#pragma unroll
  for (int e = 0; e < N * (N + 1) / 2; e++) out[e * count + matrix] = a[e];
}
