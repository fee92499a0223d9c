// A 2048x2048x1024 product of halves, A times B transposed, with wmma fragments loaded from shared rows of 144 bytes.
// launch: --kernel wmma_padded --grid 16,16 --block 256 --arg a=fill:2097164:2,3,-1,0,-2,-3,1,3,-2,-3,2,1,-2,2,-1,0,2,1,1,1,-3,-2,1,1,-2,1,-1,-2,2 --arg b=fill:2097163:1,0,-1,0,-1,-1,-2,-1,-2,-1,2,1,0,-1,-2,-2,-2,-1,1,-2,2,0,-2 --arg c=zeros:4194304 --arg m=2048 --arg n=2048 --arg k=1024

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

extern "C" __global__ void __launch_bounds__(256, 2)
wmma_padded(const half* __restrict__ a, const half* __restrict__ b, float* __restrict__ c, int m, int n, int k) {
  constexpr int PITCH = 72;
  __shared__ __align__(32) half ta[128][PITCH], tb[128][PITCH];
  int t = threadIdx.x, row = t / 128 * 64, col = t / 32 % 4 * 32;
  a += blockIdx.y * 128 * k;
  b += blockIdx.x * 128 * k;
  c += blockIdx.y * 128 * n + blockIdx.x * 128;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum[4][2];
#pragma unroll
  for (int i = 0; i < 8; i++) wmma::fill_fragment(sum[i / 2][i % 2], 0.0f);
#pragma unroll 1
  for (int k0 = 0; k0 < k; k0 += 64) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      int r = t / 8 + i * 32, x = t % 8 * 8;
      *reinterpret_cast<uint4*>(&ta[r][x]) = *reinterpret_cast<const uint4*>(a + r * k + k0 + x);
      *reinterpret_cast<uint4*>(&tb[r][x]) = *reinterpret_cast<const uint4*>(b + r * k + k0 + x);
    }
    __syncthreads();
#pragma unroll
    for (int x = 0; x < 64; x += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left[4];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right[2];
#pragma unroll
      for (int i = 0; i < 4; i++) wmma::load_matrix_sync(left[i], &ta[row + i * 16][x], PITCH);
#pragma unroll
      for (int j = 0; j < 2; j++) wmma::load_matrix_sync(right[j], &tb[col + j * 16][x], PITCH);
#pragma unroll
      for (int i = 0; i < 8; i++) wmma::mma_sync(sum[i / 2][i % 2], left[i / 2], right[i % 2], sum[i / 2][i % 2]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; i++) {
    wmma::store_matrix_sync(c + (row + i / 2 * 16) * n + col + i % 2 * 16, sum[i / 2][i % 2], n, wmma::mem_row_major);
  }
}
// small: --kernel wmma_padded --grid 2,1 --block 256 --arg a=fill:40960:2,3,-1,0,-2,-3,1,3,-2,-3,2,1,-2,2,-1,0,2,1,1,1,-3,-2,1,1,-2,1,-1,-2,2 --arg b=fill:81920:1,0,-1,0,-1,-1,-2,-1,-2,-1,2,1,0,-1,-2,-2,-2,-1,1,-2,2,0,-2 --arg c=zeros:32768 --arg m=128 --arg n=256 --arg k=320
