// Unwritten cells stay so on their way through a copy.
// launch: --global 64 --local 64 --arg scratch=noinit:64 --arg out=zeros:64
// expect: uninitialized-read
kernel void stage(global const int* scratch, global int* out) {
    local int tile[64];
    event_t copied = async_work_group_copy(tile, scratch, 64, 0);
    wait_group_events(1, &copied);
    out[get_global_id(0)] = tile[get_local_id(0)];  // <- uninitialized-read
}
