enum { items = 256 };

__kernel void reduce(__global const int* in, __global int* out, int n) {
    __local int partial[items];
    const int item = get_local_id(0);
    const int i = get_global_id(0);
    partial[item] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // TODO: take the three steps of the handout, one at a time.
    for (int stride = 1; stride < items; stride *= 2) {
        if (item % (2 * stride) == 0) {
            partial[item] += partial[item + stride];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0) {
        out[get_group_id(0)] = partial[0];
    }
}
