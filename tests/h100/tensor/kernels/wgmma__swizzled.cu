// A 2048x2048x1024 product of halves, A times B transposed, with wgmma m64n128k16 and the 128-byte swizzle, behind three stages of cp.async.
// launch: --kernel wgmma_swizzled --grid 16,16 --block 256 --shared 98304 --arg a=fill:2097164:2,3,-1,0,-2,-3,1,3,-2,-3,2,1,-2,2,-1,0,2,1,1,1,-3,-2,1,1,-2,1,-1,-2,2 --arg b=fill:2097163:1,0,-1,0,-1,-1,-2,-1,-2,-1,2,1,0,-1,-2,-2,-2,-1,1,-2,2,0,-2 --arg c=zeros:4194304 --arg m=2048 --arg n=2048 --arg k=1024
// needs: sm_90a

#include <cuda_fp16.h>

constexpr int N = 128, STAGE = (128 + N) * 8;

__device__ __forceinline__ unsigned address(const void* p) { return unsigned(__cvta_generic_to_shared(p)); }

__device__ __forceinline__ void copy16(uint4* to, const uint4* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address(to)), "l"(from) : "memory");
}

__device__ __forceinline__ int place(int row, int piece) { return row * 8 + (piece ^ (row & 7)); }

// Rows of 128 bytes with the 128-byte swizzle, in groups of 8 that lie 1024 bytes apart.
__device__ __forceinline__ unsigned long long describe(const uint4* p) { return (address(p) & 0x3ffff) >> 4 | 1ull << 16 | 64ull << 32 | 1ull << 62; }

// Keeps the compiler from moving a use of the sums across this place.
template <int COUNT>
__device__ __forceinline__ void pin(float (&d)[COUNT]) {
#pragma unroll
  for (int i = 0; i < COUNT; i++) asm volatile("" : "+f"(d[i])::"memory");
}

__device__ __forceinline__ void multiply(float (&d)[64], unsigned long long a, unsigned long long b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
      "%64, %65, 1, 1, 1, 0, 0;"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7]),
        "+f"(d[8]), "+f"(d[9]), "+f"(d[10]), "+f"(d[11]), "+f"(d[12]), "+f"(d[13]), "+f"(d[14]), "+f"(d[15]),
        "+f"(d[16]), "+f"(d[17]), "+f"(d[18]), "+f"(d[19]), "+f"(d[20]), "+f"(d[21]), "+f"(d[22]), "+f"(d[23]),
        "+f"(d[24]), "+f"(d[25]), "+f"(d[26]), "+f"(d[27]), "+f"(d[28]), "+f"(d[29]), "+f"(d[30]), "+f"(d[31]),
        "+f"(d[32]), "+f"(d[33]), "+f"(d[34]), "+f"(d[35]), "+f"(d[36]), "+f"(d[37]), "+f"(d[38]), "+f"(d[39]),
        "+f"(d[40]), "+f"(d[41]), "+f"(d[42]), "+f"(d[43]), "+f"(d[44]), "+f"(d[45]), "+f"(d[46]), "+f"(d[47]),
        "+f"(d[48]), "+f"(d[49]), "+f"(d[50]), "+f"(d[51]), "+f"(d[52]), "+f"(d[53]), "+f"(d[54]), "+f"(d[55]),
        "+f"(d[56]), "+f"(d[57]), "+f"(d[58]), "+f"(d[59]), "+f"(d[60]), "+f"(d[61]), "+f"(d[62]), "+f"(d[63])
      : "l"(a), "l"(b)
      : "memory");
}

extern "C" __global__ void __launch_bounds__(256)
wgmma_swizzled(const half* __restrict__ a, const half* __restrict__ b, float* __restrict__ c, int m, int n, int k) {
  extern __shared__ __align__(1024) uint4 tiles[];
  int t = threadIdx.x, lane = t % 32, pitch = k / 8, steps = k / 64;
  const uint4* from_a = reinterpret_cast<const uint4*>(a) + (blockIdx.y * 128 + t / 8) * pitch + t % 8;
  const uint4* from_b = reinterpret_cast<const uint4*>(b) + (blockIdx.x * N + t / 8) * pitch + t % 8;
  float sum[N / 2] = {};
  auto fetch = [&](int step) {
    if (step < steps) {
      uint4* to = tiles + step % 3 * STAGE;
#pragma unroll
      for (int i = 0; i < 4; i++) copy16(to + place(t / 8 + i * 32, t % 8), from_a + i * 32 * pitch + step * 8);
#pragma unroll
      for (int i = 0; i < N / 32; i++) copy16(to + 1024 + place(t / 8 + i * 32, t % 8), from_b + i * 32 * pitch + step * 8);
    }
    asm volatile("cp.async.commit_group;" ::: "memory");
  };
  fetch(0);
  fetch(1);
#pragma unroll 1
  for (int step = 0; step < steps; step++) {
    asm volatile("cp.async.wait_group 1;" ::: "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    const uint4* tile = tiles + step % 3 * STAGE;
    pin(sum);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int piece = 0; piece < 8; piece += 2) {
      multiply(sum, describe(tile + t / 128 * 512 + place(0, piece)), describe(tile + 1024 + place(0, piece)));
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    fetch(step + 2);
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(sum);
  }
  c += (blockIdx.y * 128 + t / 32 * 16 + lane / 4) * n + blockIdx.x * N + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < N / 4; i++) *reinterpret_cast<float2*>(c + i % 2 * 8 * n + i / 2 * 8) = make_float2(sum[2 * i], sum[2 * i + 1]);
}
// small: --kernel wgmma_swizzled --grid 2,1 --block 256 --shared 98304 --arg a=fill:40960:2,3,-1,0,-2,-3,1,3,-2,-3,2,1,-2,2,-1,0,2,1,1,1,-3,-2,1,1,-2,1,-1,-2,2 --arg b=fill:81920:1,0,-1,0,-1,-1,-2,-1,-2,-1,2,1,0,-1,-2,-2,-2,-1,1,-2,2,0,-2 --arg c=zeros:32768 --arg m=128 --arg n=256 --arg k=320
