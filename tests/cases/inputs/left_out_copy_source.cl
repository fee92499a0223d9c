// A work-group copy reads far into a buffer that was not sized, into a tile that was not.
// launch: --global 64 --local 64 --arg out=zeros:64
// expect: clean
// says: in holds 505,000 elements, and tile holds 5,000
kernel void fetch(global const float* in, local float* tile, global float* out) {
    event_t copied = async_work_group_copy(tile, in + 500000, 5000, 0);
    wait_group_events(1, &copied);
    out[get_local_id(0)] = tile[get_local_id(0)];
}
