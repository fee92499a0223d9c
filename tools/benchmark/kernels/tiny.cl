// Tiny groups: four work-items each.
// large: --kernel tiny --global 16777216 --local 4 --arg in=iota:16777216 --arg out=zeros:16777216
__kernel void tiny(__global const int* in, __global int* out) {
    __local int cells[4];
    int i = get_local_id(0);
    cells[i] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = 0; k <= i; ++k) sum += cells[k];
    out[get_global_id(0)] = sum;
}
