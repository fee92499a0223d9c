#include <cuda_pipeline.h>

constexpr int items = 128;
constexpr int stages = 8;

__global__ void peaks(const int* in, int* out, int chunks) {
    __shared__ int tiles[stages][items];
    const int item = threadIdx.x;
    const int first = blockIdx.x * chunks * items + item;

    int sum = 0;
    for (int chunk = 0; chunk < stages - 1; ++chunk) {
        if (chunk < chunks) {
            __pipeline_memcpy_async(&tiles[chunk][item], &in[first + chunk * items], sizeof(int));
        }
        __pipeline_commit();
    }
    for (int chunk = 0; chunk < chunks; ++chunk) {
        const int ahead = chunk + stages - 1;
        if (ahead < chunks) {
            __pipeline_memcpy_async(&tiles[ahead % stages][item], &in[first + ahead * items], sizeof(int));
        }
        __pipeline_commit();
        __pipeline_wait_prior(stages - 1);
        __syncthreads();
        const int current = chunk % stages;
        sum += max(tiles[current][item], tiles[current][items - 1 - item]);
        __syncthreads();
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
