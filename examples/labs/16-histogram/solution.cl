#define BINS 64

__kernel void histogram(__global const uchar* in, __global int* counts, int n) {
    __local int own[BINS];
    const int item = get_local_id(0);
    if (item < BINS) {
        own[item] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        atomic_inc(&own[in[i]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < BINS) {
        atomic_add(&counts[item], own[item]);
    }
}
