// The items past the end leave before the copy, which the whole group must make.
// launch: --global 64 --local 32 --arg in=iota:32 --arg out=zeros:50 --arg n=50
// expect: async-copy-divergence
kernel void spread(global const float* in, global float* out, int n) {
    local float table[32];
    if (get_global_id(0) >= n) return;
    event_t loaded = async_work_group_copy(table, in, 32, 0);  // <- async-copy-divergence
    wait_group_events(1, &loaded);
    out[get_global_id(0)] = table[3];
}
