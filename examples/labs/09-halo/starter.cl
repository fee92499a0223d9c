enum { block = 16 };
enum { radius = 3 };
enum { taps = 2 * radius + 1 };
enum { side = block + 2 * radius };

__kernel void box_filter(__global const int* in, __global int* out, int width, int height) {
    __local int tile[side][side];
    // The pixel that belongs in tile[0][0]. It may lie outside the image.
    const int left = get_group_id(0) * block - radius;
    const int top = get_group_id(1) * block - radius;

    // TODO: this fills 256 of the 484 cells.
    const int column = get_local_id(0);
    const int row = get_local_id(1);
    const int x = left + column;
    const int y = top + row;
    tile[row][column] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    int sum = 0;
    for (int down = 0; down < taps; ++down) {
        for (int across = 0; across < taps; ++across) {
            sum += tile[get_local_id(1) + down][get_local_id(0) + across];
        }
    }
    const int out_x = get_global_id(0);
    const int out_y = get_global_id(1);
    if (out_x < width && out_y < height) {
        out[out_y * width + out_x] = sum;
    }
}
