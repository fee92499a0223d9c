#define ITEMS 128
#define RADIUS 4
#define TAPS (2 * RADIUS + 1)

__kernel void convolve(__global const float* in, __global const float* weights, __global float* out, int n) {
    const int i = get_global_id(0);
    // TODO: take the weights from constant memory, and the input from a tile.
    float sum = 0;
    for (int tap = 0; tap < TAPS; ++tap) {
        const int source = i + tap - RADIUS;
        sum += weights[tap] * (source >= 0 && source < n ? in[source] : 0);
    }
    if (i < n) {
        out[i] = sum;
    }
}
