enum { items = 64 };
enum { cells = 256 };

__kernel void reverse(__global const int* in, __global int* out, int n) {
    __local int tile[cells];
    __local int reversed[cells];
    const int item = get_local_id(0);
    const int first = get_group_id(0) * cells;
    const int count = min(n - first, cells);

    // TODO: nothing here waits for anything.
    event_t arriving = async_work_group_copy(tile, in + first, count, 0);
    for (int i = item; i < count; i += items) {
        reversed[i] = tile[count - 1 - i];
    }
    event_t leaving = async_work_group_copy(out + first, reversed, count, 0);
}
