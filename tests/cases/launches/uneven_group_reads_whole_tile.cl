// The last group has 36 work-items, so it fills only a part of the tile.
// launch: --std CL2.0 --global 100 --local 64 --arg data=iota:100
// expect: uninitialized-read
kernel void reverse(global int* data) {
    local int tile[64];
    tile[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_enqueued_local_size(0) - 1 - get_local_id(0)];  // <- uninitialized-read
}
