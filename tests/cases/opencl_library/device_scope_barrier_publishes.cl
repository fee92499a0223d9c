// A barrier of device scope releases the group's writes to whoever sees its relaxed count, and acquires too.
// launch: --global 128 --local 32 --arg parts=zeros:128 --arg done=zeros:1 --arg out=zeros:32
// expect: clean
// output: out crc32=e17f0567
kernel void total(global int* parts, global atomic_int* done, global int* out) {
    local int is_last;
    const int i = get_local_id(0);
    parts[get_global_id(0)] = get_global_id(0);
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    if (i == 0) {
        is_last = atomic_fetch_add_explicit(done, 1, memory_order_relaxed) == get_num_groups(0) - 1;
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    if (is_last) {
        out[i] = parts[i] + parts[32 + i] + parts[64 + i] + parts[96 + i];
    }
}
