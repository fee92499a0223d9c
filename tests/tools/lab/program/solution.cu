#include "sum.h"

__global__ void add(const int* values, int n, int* total) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ int own;
    if (threadIdx.x == 0) {
        own = 0;
    }
    __syncthreads();
    atomicAdd(&own, i < n ? values[i] : 0);
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(total, own);
    }
}

void sum(const int* values, int n, int* total) {
    add<<<(n + block_size - 1) / block_size, block_size>>>(values, n, total);
}
