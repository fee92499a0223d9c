// The flag has the work-group's scope, but the fences around it only a sub-group's.
// launch: --global 64 --local 64 --arg out=zeros:1
// expect: data-race
kernel void k(global int* out) {
    local int value;
    local atomic_int ready;
    int i = get_local_id(0);
    if (i == 0) atomic_init(&ready, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == 0) {
        value = 7;  // <- data-race
        atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_sub_group);
        atomic_store_explicit(&ready, 1, memory_order_relaxed, memory_scope_work_group);
    } else if (i == 32) {
        while (!atomic_load_explicit(&ready, memory_order_relaxed, memory_scope_work_group)) {}
        atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_acquire, memory_scope_sub_group);
        *out = value;  // <- data-race
    }
}
