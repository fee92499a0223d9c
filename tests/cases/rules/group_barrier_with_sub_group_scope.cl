// All work-items meet, but the barrier's memory scope is only a sub-group.
// launch: --global 64 --local 64 --arg data=zeros:64 --arg out=zeros:64
// expect: data-race
kernel void k(global int* data, global int* out) {
    int i = get_local_id(0);
    data[i] = i;  // <- data-race
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
    out[i] = data[63 - i];  // <- data-race
}
