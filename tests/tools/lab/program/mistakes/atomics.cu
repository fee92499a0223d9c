#include "sum.h"

__global__ void add(const int* values, int n, int* total) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        atomicAdd(total, values[i]);
    }
}

void sum(const int* values, int n, int* total) {
    add<<<(n + block_size - 1) / block_size, block_size>>>(values, n, total);
}
