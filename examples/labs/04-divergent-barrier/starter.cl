enum { items = 64 };

__kernel void differences(__global const int* in, __global int* out, int n) {
    __local int tile[items];
    const int item = get_local_id(0);
    const int i = get_global_id(0);
    // TODO: in the last group, only some work-items reach the barrier.
    if (i < n) {
        tile[item] = in[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = tile[item] - tile[max(item - 1, 0)];
    }
}
