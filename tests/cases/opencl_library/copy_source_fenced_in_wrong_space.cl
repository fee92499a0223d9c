// The copy reads global memory that the group has just written, but the barrier fences local memory alone.
// launch: --global 32 --local 32 --arg data=zeros:64
// expect: async-copy-race
kernel void round_trip(global int* data) {
    local int tile[32];
    const int i = get_local_id(0);
    data[i] = i;  // <- async-copy-race
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t loaded = async_work_group_copy(tile, data, 32, 0);  // <- async-copy-race
    wait_group_events(1, &loaded);
    data[32 + i] = tile[31 - i];
}
