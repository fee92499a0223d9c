// With sub-groups of 8, the partner 16 away is in another one.
// launch: --global 64 --local 64 --arg out=zeros:64
// expect: data-race
__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global int* out) {
    local int tile[64];
    int i = get_local_id(0);
    tile[i] = i;  // <- data-race
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[i ^ 16];  // <- data-race
}
