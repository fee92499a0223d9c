constexpr int bins = 64;

__global__ void histogram(const unsigned char* in, int* counts, int n) {
    // TODO: two threads can add to one count at the same time.
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        counts[in[i]] += 1;
    }
}
