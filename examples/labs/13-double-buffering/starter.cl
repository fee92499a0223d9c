enum { items = 16 };
enum { cells = 512 };

__kernel void peaks(__global const int* in, __global int* out, int chunks) {
    __local int tile[cells];
    const int item = get_local_id(0);
    const int first = get_group_id(0) * chunks * cells;

    int sum = 0;
    // TODO: the copy engine and the work-items take turns. Let them work at the same time.
    for (int chunk = 0; chunk < chunks; ++chunk) {
        event_t arriving = async_work_group_copy(tile, in + first + chunk * cells, cells, 0);
        wait_group_events(1, &arriving);
        for (int row = 0; row < cells; row += items) {
            sum += max(tile[row + item], tile[cells - 1 - row - item]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
