// A 1024x1024x512 product of 8-bit matrices, packed four to a word along k, with b transposed.
// Each thread keeps 8x4 dp4a accumulators, fed by three stages of 16-byte asynchronous copies.
// launch: --kernel int8gemm_pipelined --grid 16,16 --block 128 --arg a=random:131072 --arg b=random:131072 --arg c=zeros:1048576 --arg n=1024 --arg words=128

#include <cuda_pipeline.h>

constexpr int STAGES = 3;

__device__ __forceinline__ int dot16(int4 x, int4 y, int sum) {
  return __dp4a(x.w, y.w, __dp4a(x.z, y.z, __dp4a(x.y, y.y, __dp4a(x.x, y.x, sum))));
}

extern "C" __global__ void __launch_bounds__(128) int8gemm_pipelined(
    const int* __restrict__ a, const int* __restrict__ b, int* __restrict__ c, int n, int words) {
  __shared__ int4 ta[STAGES][64][5], tb[STAGES][64][5];
  int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
  int tiles = words / 16;
  auto fetch = [&](int tile) {
    if (tile < tiles) {
      for (int half = 0; half < 2; half++) {
        int row = half * 32 + threadIdx.x / 4, piece = threadIdx.x % 4;
        int k = tile * 16 + piece * 4;
        __pipeline_memcpy_async(&ta[tile % STAGES][row][piece], a + (blockIdx.y * 64 + row) * words + k, 16);
        __pipeline_memcpy_async(&tb[tile % STAGES][row][piece], b + (blockIdx.x * 64 + row) * words + k, 16);
      }
    }
    __pipeline_commit();
  };
  for (int tile = 0; tile < STAGES - 1; tile++) fetch(tile);
  int sum[8][4] = {};
  for (int tile = 0; tile < tiles; tile++) {
    __pipeline_wait_prior(STAGES - 2);
    __syncthreads();
    fetch(tile + STAGES - 1);
    int stage = tile % STAGES;
#pragma unroll
    for (int k = 0; k < 4; k++) {
      int4 y[4];
#pragma unroll
      for (int j = 0; j < 4; j++) y[j] = tb[stage][tx + 16 * j][k];
#pragma unroll
      for (int i = 0; i < 8; i++) {
        int4 x = ta[stage][ty + 8 * i][k];
#pragma unroll
        for (int j = 0; j < 4; j++) sum[i][j] = dot16(x, y[j], sum[i][j]);
      }
    }
  }
  __pipeline_wait_prior(0);
#pragma unroll
  for (int i = 0; i < 8; i++)
#pragma unroll
    for (int j = 0; j < 4; j++) c[(blockIdx.y * 64 + ty + 8 * i) * n + blockIdx.x * 64 + tx + 16 * j] = sum[i][j];
}
