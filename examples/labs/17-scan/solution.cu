constexpr int items = 64;

__global__ void scan(const int* in, int* out, int* totals, int n) {
    __shared__ int sums[items];
    const int item = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[item] = i < n ? in[i] : 0;
    __syncthreads();

    for (int distance = 1; distance < items; distance *= 2) {
        const int left = item >= distance ? sums[item - distance] : 0;
        __syncthreads();
        sums[item] += left;
        __syncthreads();
    }

    if (i < n) {
        out[i] = sums[item];
    }
    if (item == items - 1) {
        totals[blockIdx.x] = sums[item];
    }
}

__global__ void add_carries(int* out, const int* carries, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n) {
        out[i] += carries[blockIdx.x - 1];
    }
}
