#define ITEMS 128
#define RADIUS 4
#define TAPS (2 * RADIUS + 1)

__kernel void convolve(__global const float* in, __constant float* weights, __global float* out, int n) {
    const int i = get_global_id(0);
    const int item = get_local_id(0);
    __local float tile[ITEMS + 2 * RADIUS];
    for (int cell = item; cell < ITEMS + 2 * RADIUS; cell += ITEMS) {
        const int source = (int)get_group_id(0) * ITEMS + cell - RADIUS;
        tile[cell] = source >= 0 && source < n ? in[source] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int tap = 0; tap < TAPS; ++tap) {
        sum += weights[tap] * tile[item + tap];
    }
    if (i < n) {
        out[i] = sum;
    }
}
