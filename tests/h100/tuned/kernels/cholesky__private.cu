// Cholesky factors of 32768 interleaved 16x16 matrices, packed as triangles, with 16 added to the diagonal.
// A thread keeps a matrix in a private array, under loops of run-time length.
// launch: --kernel cholesky_private --grid 256 --block 128 --arg in=fill:4456448:0.5,0.25,0.75,0.125 --arg out=zeros:4456448 --arg count=32768 --arg size=16

constexpr int N = 16;

__device__ constexpr int packed(int row, int column) { return row * (row + 1) / 2 + column; }

extern "C" __global__ void cholesky_private(
    const float* __restrict__ in, float* __restrict__ out, int count, int size) {
  int matrix = blockIdx.x * blockDim.x + threadIdx.x;
  float a[N * (N + 1) / 2];
  for (int i = 0; i < size; i++) {
    for (int j = 0; j <= i; j++) {
      float sum = in[packed(i, j) * count + matrix];
      for (int k = 0; k < j; k++) sum -= a[packed(i, k)] * a[packed(j, k)];
      float factor = i == j ? sqrtf(sum + N) : sum / a[packed(j, j)];
      a[packed(i, j)] = factor;
      out[packed(i, j) * count + matrix] = factor;
    }
  }
}
