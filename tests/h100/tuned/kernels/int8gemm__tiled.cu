// A 1024x1024x512 product of 8-bit matrices, packed four to a word along k, with b transposed.
// Each thread keeps 4x4 dp4a accumulators.
// launch: --kernel int8gemm_tiled --grid 16,16 --block 256 --arg a=random:131072 --arg b=random:131072 --arg c=zeros:1048576 --arg n=1024 --arg words=128

extern "C" __global__ void __launch_bounds__(256) int8gemm_tiled(
    const int* __restrict__ a, const int* __restrict__ b, int* __restrict__ c, int n, int words) {
  __shared__ int ta[16][65], tb[16][65];
  int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
  int sum[4][4] = {};
  for (int k0 = 0; k0 < words; k0 += 16) {
#pragma unroll
    for (int r = 0; r < 64; r += 16) {
      ta[tx][r + ty] = a[(blockIdx.y * 64 + r + ty) * words + k0 + tx];
      tb[tx][r + ty] = b[(blockIdx.x * 64 + r + ty) * words + k0 + tx];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++) {
      int x[4], y[4];
      for (int i = 0; i < 4; i++) {
        x[i] = ta[k][ty + 16 * i];
        y[i] = tb[k][tx + 16 * i];
      }
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sum[i][j] = __dp4a(x[i], y[j], sum[i][j]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) c[(blockIdx.y * 64 + ty + 16 * i) * n + blockIdx.x * 64 + tx + 16 * j] = sum[i][j];
}
