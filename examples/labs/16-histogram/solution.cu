constexpr int bins = 64;

__global__ void histogram(const unsigned char* in, int* counts, int n) {
    __shared__ int own[bins];
    const int item = threadIdx.x;
    if (item < bins) {
        own[item] = 0;
    }
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&own[in[i]], 1);
    }
    __syncthreads();
    if (item < bins) {
        atomicAdd(&counts[item], own[item]);
    }
}
