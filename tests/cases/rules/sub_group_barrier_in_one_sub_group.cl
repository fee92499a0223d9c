// The branch is the same for a whole sub-group, which is all that its barrier asks.
// launch: --global 64 --local 64 --arg out=zeros:64
// expect: clean
kernel void k(global int* out) {
    local int tile[64];
    int i = get_local_id(0);
    if (get_sub_group_id() == 1) {
        tile[i] = i;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = tile[i ^ 1];
    }
}
