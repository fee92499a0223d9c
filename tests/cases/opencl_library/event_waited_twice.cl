// The second wait names an event that the first one released.
// launch: --global 64 --local 64 --arg in=iota:64 --arg out=zeros:64
// expect: event-misuse
kernel void mirror(global const int* in, global int* out) {
    local int tile[64];
    event_t loaded = async_work_group_copy(tile, in, 64, 0);
    wait_group_events(1, &loaded);
    out[get_local_id(0)] = tile[63 - get_local_id(0)];
    wait_group_events(1, &loaded);  // <- event-misuse
}
