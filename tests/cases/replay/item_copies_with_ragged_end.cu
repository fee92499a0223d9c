// Each thread copies for itself, the last block fills with zeros, and warps sum by shuffles into a float atomic.
// launch: --grid 7 --block 64 --arg in=random:1700 --arg n=1700 --arg total=zeros:1
// expect: clean
#include <cuda_pipeline.h>

__global__ void sum(const float* in, int n, float* total) {
    __shared__ alignas(16) float tile[256];
    __shared__ float of_warp[2][32];
    const int first = blockIdx.x * 256 + threadIdx.x * 4;
    __pipeline_memcpy_async(&tile[threadIdx.x * 4], in + (first < n ? first : 0), 16, first < n ? 0 : 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    float part = 0;
    for (int k = threadIdx.x; k < 256; k += 64) part += tile[k];
    of_warp[threadIdx.x / 32][threadIdx.x % 32] = part;
    __syncwarp();
    part = of_warp[threadIdx.x / 32][31 - threadIdx.x % 32];
    for (int distance = 16; distance > 0; distance /= 2) part += __shfl_down_sync(0xffffffff, part, distance);
    if (threadIdx.x % 32 == 0) atomicAdd(total, part);
}
