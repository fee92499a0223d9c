// Huge groups, in place: a prefix sum over 1024 work-items.
// large: --kernel scan --global 16777216 --local 1024 --arg data=iota:16777216
__kernel void scan(__global int* data) {
    __local int sums[1024];
    int i = get_local_id(0);
    sums[i] = data[get_global_id(0)];
    for (int step = 1; step < 1024; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = i >= step ? sums[i - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[i] += before;
    }
    data[get_global_id(0)] = sums[i];
}
