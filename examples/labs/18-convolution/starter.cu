constexpr int items = 128;
constexpr int radius = 4;
constexpr int taps = 2 * radius + 1;

__global__ void convolve(const float* in, const float* weights, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: take the weights from constant memory, and the input from a tile.
    float sum = 0;
    for (int tap = 0; tap < taps; ++tap) {
        const int source = i + tap - radius;
        sum += weights[tap] * (source >= 0 && source < n ? in[source] : 0);
    }
    if (i < n) {
        out[i] = sum;
    }
}
