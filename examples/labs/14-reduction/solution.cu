constexpr int items = 256;
constexpr int lanes = 32;

__global__ void reduce(const int* in, int* out, int n) {
    __shared__ int partial[items];
    const int item = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    partial[item] = i < n ? in[i] : 0;
    __syncthreads();

    for (int stride = items / 2; stride >= lanes; stride /= 2) {
        if (item < stride) {
            partial[item] += partial[item + stride];
        }
        __syncthreads();
    }
    if (item < lanes) {
        int sum = partial[item];
        for (int stride = lanes / 2; stride > 0; stride /= 2) {
            sum += __shfl_down_sync(0xffffffff, sum, stride);
        }
        if (item == 0) {
            out[blockIdx.x] = sum;
        }
    }
}
