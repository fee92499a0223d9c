#include <cuda_pipeline.h>

constexpr int items = 128;

__global__ void peaks(const int* in, int* out, int chunks) {
    __shared__ int tile[items];
    const int item = threadIdx.x;
    const int first = blockIdx.x * chunks * items + item;

    int sum = 0;
    // TODO: only one copy is in flight at a time.
    for (int chunk = 0; chunk < chunks; ++chunk) {
        __pipeline_memcpy_async(&tile[item], &in[first + chunk * items], sizeof(int));
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        sum += max(tile[item], tile[items - 1 - item]);
        __syncthreads();
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
