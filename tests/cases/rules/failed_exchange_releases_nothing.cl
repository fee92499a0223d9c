// The compare-exchange fails, so it is only a load, and the relaxed store after it publishes nothing.
// launch: --global 2 --local 1 --arg data=zeros:1 --arg flag=zeros:1 --arg out=zeros:1
// expect: data-race
kernel void k(global int* data, global atomic_int* flag, global int* out) {
    if (get_group_id(0) == 0) {
        *data = 7;  // <- data-race
        int expected = 5;
        atomic_compare_exchange_strong_explicit(flag, &expected, 1, memory_order_acq_rel, memory_order_acquire, memory_scope_device);
        atomic_fetch_add_explicit(flag, 1, memory_order_relaxed, memory_scope_device);
    } else {
        while (atomic_load_explicit(flag, memory_order_acquire, memory_scope_device) == 0) {}
        *out = *data;  // <- data-race
    }
}
