// One warp on each scheduler adds up 4096 products of matrices of ones, with wgmma m64n64k16 from shared memory, eight to a group.
// launch: --kernel tensorrate_wgmma --grid 132 --block 128 --arg ones=fill:4096:1 --arg out=zeros:16896 --arg count=4096
// needs: sm_90a

#include <cuda_fp16.h>

__device__ __forceinline__ unsigned address(const void* p) { return unsigned(__cvta_generic_to_shared(p)); }

// Rows of 128 bytes with the 128-byte swizzle, in groups of 8 that lie 1024 bytes apart.
__device__ __forceinline__ unsigned long long describe(const uint4* p) { return (address(p) & 0x3ffff) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62; }

// Keeps the compiler from moving a use of the sums across this place.
template <int COUNT>
__device__ __forceinline__ void pin(float (&d)[COUNT]) {
#pragma unroll
  for (int i = 0; i < COUNT; i++) asm volatile("" : "+f"(d[i])::"memory");
}

__device__ __forceinline__ void multiply(float (&d)[32], unsigned long long a, unsigned long long b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, "
      "%32, %33, 1, 1, 1, 0, 0;"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7]),
        "+f"(d[8]), "+f"(d[9]), "+f"(d[10]), "+f"(d[11]), "+f"(d[12]), "+f"(d[13]), "+f"(d[14]), "+f"(d[15]),
        "+f"(d[16]), "+f"(d[17]), "+f"(d[18]), "+f"(d[19]), "+f"(d[20]), "+f"(d[21]), "+f"(d[22]), "+f"(d[23]),
        "+f"(d[24]), "+f"(d[25]), "+f"(d[26]), "+f"(d[27]), "+f"(d[28]), "+f"(d[29]), "+f"(d[30]), "+f"(d[31])
      : "l"(a), "l"(b)
      : "memory");
}

extern "C" __global__ void tensorrate_wgmma(const half* __restrict__ ones, float* __restrict__ out, int count) {
  __shared__ __align__(1024) uint4 left[512], right[512];
  for (int i = threadIdx.x; i < 512; i += 128) left[i] = right[i] = reinterpret_cast<const uint4*>(ones)[i];
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  float sum[32] = {};
#pragma unroll 1
  for (int i = 0; i < count; i += 8) {
    pin(sum);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int j = 0; j < 8; j++) multiply(sum, describe(left + j % 4 * 2), describe(right + j % 4 * 2));
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(sum);
  }
  float total = sum[0];
  out[blockIdx.x * 128 + threadIdx.x] = total;
}
// small: --kernel tensorrate_wgmma --grid 1 --block 128 --arg ones=fill:4096:1 --arg out=zeros:128 --arg count=32
