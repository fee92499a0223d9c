constexpr int share = 8;

__global__ void triple(const int* in, int* out, int n) {
    const int item = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < share; ++k) {
        // TODO: neighbouring work-items are 8 elements apart.
        const int i = item * share + k;
        if (i < n) {
            out[i] = 3 * in[i];
        }
    }
}
