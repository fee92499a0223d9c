// Each barrier names the space that its exchange uses.
// launch: --global 64 --local 64 --arg data=zeros:64 --arg out=zeros:64
// expect: clean
kernel void k(global int* data, global int* out) {
    local int tile[64];
    int i = get_local_id(0);
    tile[i] = i;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = tile[i ^ 1];
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = data[i ^ 2];
}
