enum { side = 4 };

__kernel void multiply(__global const int* a, __global const int* b, __global int* out, int n) {
    __local int tile_a[side][side];
    __local int tile_b[side][side];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int column = get_global_id(0);
    const int row = get_global_id(1);

    // TODO: add the barriers that this loop needs, and no others.
    int sum = 0;
    for (int first = 0; first < n; first += side) {
        tile_a[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
        tile_b[y][x] = first + y < n && column < n ? b[(first + y) * n + column] : 0;
        for (int k = 0; k < side; ++k) {
            sum += tile_a[y][k] * tile_b[k][x];
        }
    }
    if (row < n && column < n) {
        out[row * n + column] = sum;
    }
}
