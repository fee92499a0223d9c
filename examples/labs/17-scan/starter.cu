constexpr int items = 64;

__global__ void scan(const int* in, int* out, int* totals, int n) {
    __shared__ int sums[items];
    const int item = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[item] = i < n ? in[i] : 0;
    __syncthreads();

    // TODO: let all the threads scan, in six rounds.
    if (item == 0) {
        for (int k = 1; k < items; ++k) {
            sums[k] += sums[k - 1];
        }
    }
    __syncthreads();

    if (i < n) {
        out[i] = sums[item];
    }
    if (item == items - 1) {
        totals[blockIdx.x] = sums[item];
    }
}

__global__ void add_carries(int* out, const int* carries, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: add the total of the blocks before this one to out[i].
}
