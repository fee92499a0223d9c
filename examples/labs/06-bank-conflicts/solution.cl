enum { side = 32 };
enum { rows_at_once = 8 };

__kernel void transpose(__global const int* in, __global int* out, int width, int height) {
    __local int tile[side][side + 1];
    const int x = get_local_id(0);
    const int left = get_group_id(0) * side;
    const int top = get_group_id(1) * side;

    for (int first = 0; first < side; first += rows_at_once) {
        const int y = first + get_local_id(1);
        if (left + x < width && top + y < height) {
            tile[y][x] = in[(top + y) * width + left + x];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int first = 0; first < side; first += rows_at_once) {
        const int y = first + get_local_id(1);
        if (top + x < height && left + y < width) {
            out[(left + y) * height + top + x] = tile[x][y];
        }
    }
}
