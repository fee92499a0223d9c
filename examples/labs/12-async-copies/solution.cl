enum { items = 64 };
enum { cells = 256 };

__kernel void reverse(__global const int* in, __global int* out, int n) {
    __local int tile[cells];
    __local int reversed[cells];
    const int item = get_local_id(0);
    const int first = get_group_id(0) * cells;
    const int count = min(n - first, cells);

    event_t arriving = async_work_group_copy(tile, in + first, count, 0);
    wait_group_events(1, &arriving);
    for (int i = item; i < count; i += items) {
        reversed[i] = tile[count - 1 - i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t leaving = async_work_group_copy(out + first, reversed, count, 0);
    wait_group_events(1, &leaving);
}
