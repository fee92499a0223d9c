// A 2048x2048x1024 product of halves, A times B transposed, with ldmatrix and mma.sync on rows swizzled by XOR.
// launch: --kernel mma_swizzled --grid 16,16 --block 256 --arg a=fill:2097164:2,3,-1,0,-2,-3,1,3,-2,-3,2,1,-2,2,-1,0,2,1,1,1,-3,-2,1,1,-2,1,-1,-2,2 --arg b=fill:2097163:1,0,-1,0,-1,-1,-2,-1,-2,-1,2,1,0,-1,-2,-2,-2,-1,1,-2,2,0,-2 --arg c=zeros:4194304 --arg m=2048 --arg n=2048 --arg k=1024

#include <cuda_fp16.h>

__device__ __forceinline__ unsigned address(const void* p) { return unsigned(__cvta_generic_to_shared(p)); }

__device__ __forceinline__ void load_matrices(unsigned (&r)[4], const uint4* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(address(row)) : "memory");
}

__device__ __forceinline__ void multiply(float (&d)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// A row of a tile is 128 bytes, in 8 pieces.
__device__ __forceinline__ int place(int row, int piece) { return row * 8 + (piece ^ (row & 7)); }

extern "C" __global__ void __launch_bounds__(256, 2)
mma_swizzled(const half* __restrict__ a, const half* __restrict__ b, float* __restrict__ c, int m, int n, int k) {
  __shared__ uint4 tiles[2048];
  int t = threadIdx.x, lane = t % 32, row = t / 128 * 64, col = t / 32 % 4 * 32;
  int pitch = k * int(sizeof(*a)) / 16, steps = pitch / 8;
  const uint4* from_a = reinterpret_cast<const uint4*>(a) + (blockIdx.y * 128 + t / 8) * pitch + t % 8;
  const uint4* from_b = reinterpret_cast<const uint4*>(b) + (blockIdx.x * 128 + t / 8) * pitch + t % 8;
  float sum[4][4][4] = {};
#pragma unroll 1
  for (int step = 0; step < steps; step++) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      tiles[place(t / 8 + i * 32, t % 8)] = from_a[i * 32 * pitch + step * 8];
      tiles[1024 + place(t / 8 + i * 32, t % 8)] = from_b[i * 32 * pitch + step * 8];
    }
    __syncthreads();
    const uint4* tile = tiles;
#pragma unroll
    for (int piece = 0; piece < 8; piece += 2) {
      unsigned left[4][4], right[2][4];
#pragma unroll
      for (int i = 0; i < 4; i++) load_matrices(left[i], tile + place(row + i * 16 + lane % 16, piece + lane / 16));
#pragma unroll
      for (int j = 0; j < 2; j++) load_matrices(right[j], tile + 1024 + place(col + j * 16 + lane / 16 * 8 + lane % 8, piece + lane / 8 % 2));
#pragma unroll
      for (int i = 0; i < 4; i++) {
#pragma unroll
        for (int j = 0; j < 4; j++) multiply(sum[i][j], left[i], right[j / 2][j % 2 * 2], right[j / 2][j % 2 * 2 + 1]);
      }
    }
    __syncthreads();
  }
  c += blockIdx.y * 128 * n + blockIdx.x * 128;
#pragma unroll
  for (int i = 0; i < 8; i++) {
#pragma unroll
    for (int j = 0; j < 4; j++) {
      float2 pair = make_float2(sum[i / 2][j][i % 2 * 2], sum[i / 2][j][i % 2 * 2 + 1]);
      *reinterpret_cast<float2*>(c + (row + i * 8 + lane / 4) * n + col + j * 8 + lane % 4 * 2) = pair;
    }
  }
}
// small: --kernel mma_swizzled --grid 2,1 --block 256 --arg a=fill:40960:2,3,-1,0,-2,-3,1,3,-2,-3,2,1,-2,2,-1,0,2,1,1,1,-3,-2,1,1,-2,1,-1,-2,2 --arg b=fill:81920:1,0,-1,0,-1,-1,-2,-1,-2,-1,2,1,0,-1,-2,-2,-2,-1,1,-2,2,0,-2 --arg c=zeros:32768 --arg m=128 --arg n=256 --arg k=320
