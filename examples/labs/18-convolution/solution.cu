constexpr int items = 128;
constexpr int radius = 4;
constexpr int taps = 2 * radius + 1;

__constant__ float weights[taps];

__global__ void convolve(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int item = threadIdx.x;
    __shared__ float tile[items + 2 * radius];
    for (int cell = item; cell < items + 2 * radius; cell += items) {
        const int source = blockIdx.x * items + cell - radius;
        tile[cell] = source >= 0 && source < n ? in[source] : 0;
    }
    __syncthreads();

    float sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
        sum += weights[tap] * tile[item + tap];
    }
    if (i < n) {
        out[i] = sum;
    }
}
