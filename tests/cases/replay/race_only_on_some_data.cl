// Two work-items store to one place only if they hold 700 and 701, as two of a late group do.
// launch: --global 1024 --local 64 --arg in=iota:1024 --arg out=zeros:16
// expect: data-race
kernel void find(global const int* in, global int* out) {
    local int found;
    const int i = get_local_id(0), value = in[get_global_id(0)];
    if (i == 0) found = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (value / 2 == 350) found = i;  // <- data-race
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 0) out[get_group_id(0)] = found;
}
