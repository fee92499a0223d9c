#define ITEMS 64

__kernel void scan(__global const int* in, __global int* out, __global int* totals, int n) {
    __local int sums[ITEMS];
    const int item = get_local_id(0);
    const int i = get_global_id(0);
    sums[item] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // TODO: let all the work-items scan, in six rounds.
    if (item == 0) {
        for (int k = 1; k < ITEMS; ++k) {
            sums[k] += sums[k - 1];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (i < n) {
        out[i] = sums[item];
    }
    if (item == ITEMS - 1) {
        totals[get_group_id(0)] = sums[item];
    }
}

__kernel void add_carries(__global int* out, __global const int* carries, int n) {
    const int i = get_global_id(0);
    // TODO: add the total of the groups before this one to out[i].
}
