constexpr int share = 8;

__global__ void triple(const int* in, int* out, int n) {
    const int item = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < share; ++k) {
        const int i = k * gridDim.x * blockDim.x + item;
        if (i < n) {
            out[i] = 3 * in[i];
        }
    }
}
