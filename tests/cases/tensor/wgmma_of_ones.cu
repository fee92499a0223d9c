// One product with all that it needs: each sum is 16.
// launch: --grid 1 --block 128 --arg out=zeros:128
// expect: clean
// output: out crc32=355a887a
#include <cuda_fp16.h>

__device__ unsigned shared(const void* p) { return __cvta_generic_to_shared(p); }

__global__ void product(float* out) {
    __shared__ alignas(128) half tile[64 * 16];
    for (int i = threadIdx.x; i < 64 * 16; i += 128) tile[i] = 1;
    asm volatile("fence.proxy.async;");
    __syncthreads();
    const unsigned long long descriptor = (shared(tile) & 0x3ffff) >> 4 | 8ull << 16 | 16ull << 32;
    float d[4] = {};
    asm volatile("wgmma.fence.sync.aligned;");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "l"(descriptor));
    asm volatile("wgmma.commit_group.sync.aligned;");
    asm volatile("wgmma.wait_group.sync.aligned 0;");
    out[threadIdx.x] = d[0] + d[3];
}
