// One warp on each scheduler adds up 4096 products of matrices of ones, each mma.sync m16n8k16 waiting for the last.
// launch: --kernel tensorrate_chain --grid 132 --block 128 --arg ones=fill:4096:1 --arg out=zeros:16896 --arg count=4096

#include <cuda_fp16.h>

__device__ __forceinline__ void multiply(float (&d)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

extern "C" __global__ void tensorrate_chain(const half* __restrict__ ones, float* __restrict__ out, int count) {
  constexpr int SUMS = 1;
  const unsigned* words = reinterpret_cast<const unsigned*>(ones) + threadIdx.x;
  unsigned a[4] = {words[0], words[128], words[256], words[384]}, b0 = words[512], b1 = words[640];
  float sum[SUMS][4] = {}, total = 0.0f;
#pragma unroll 1
  for (int i = 0; i < count; i += 32) {
#pragma unroll
    for (int j = 0; j < 32; j++) multiply(sum[j % SUMS], a, b0, b1);
  }
#pragma unroll
  for (int j = 0; j < SUMS; j++) total += sum[j][0];
  out[blockIdx.x * 128 + threadIdx.x] = total;
}
// small: --kernel tensorrate_chain --grid 1 --block 128 --arg ones=fill:4096:1 --arg out=zeros:128 --arg count=32
