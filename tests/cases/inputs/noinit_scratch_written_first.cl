// Each cell is written before it is read, and the unwritten ones are only staged.
// launch: --global 128 --local 64 --arg scratch=noinit:256 --arg out=wo:noinit:128
// expect: clean
kernel void mirror(global int* scratch, global int* out) {
    local int tile[128];
    global int* own = scratch + 128 * get_group_id(0);
    own[get_local_id(0)] = get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t copied = async_work_group_copy(tile, own, 128, 0);
    wait_group_events(1, &copied);
    out[get_global_id(0)] = tile[63 - get_local_id(0)];
}
