// Reverses each group's elements. STRIDE makes bank conflicts, and RACY drops the barrier.
#ifndef STRIDE
#define STRIDE 1
#endif
__kernel void mirror(__global const int* in, __global int* out, int bias) {
    __local int tile[128 * STRIDE];
    int i = get_local_id(0);
    tile[i * STRIDE] = in[get_global_id(0)];
#if !RACY
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    out[get_global_id(0)] = tile[(get_local_size(0) - 1 - i) * STRIDE] + bias;
}
