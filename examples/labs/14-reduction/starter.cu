constexpr int items = 256;

__global__ void reduce(const int* in, int* out, int n) {
    __shared__ int partial[items];
    const int item = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    partial[item] = i < n ? in[i] : 0;
    __syncthreads();

    // TODO: take the three steps of the handout, one at a time.
    for (int stride = 1; stride < items; stride *= 2) {
        if (item % (2 * stride) == 0) {
            partial[item] += partial[item + stride];
        }
        __syncthreads();
    }
    if (item == 0) {
        out[blockIdx.x] = partial[0];
    }
}
