enum { items = 16 };
enum { cells = 512 };

__kernel void peaks(__global const int* in, __global int* out, int chunks) {
    __local int tiles[2][cells];
    const int item = get_local_id(0);
    const int first = get_group_id(0) * chunks * cells;

    int sum = 0;
    event_t arriving = async_work_group_copy(tiles[0], in + first, cells, 0);
    for (int chunk = 0; chunk < chunks; ++chunk) {
        const int current = chunk % 2;
        wait_group_events(1, &arriving);
        if (chunk + 1 < chunks) {
            arriving = async_work_group_copy(tiles[1 - current], in + first + (chunk + 1) * cells, cells, 0);
        }
        for (int row = 0; row < cells; row += items) {
            sum += max(tiles[current][row + item], tiles[current][cells - 1 - row - item]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sum;
}
