#define SIDE 1
#define TILE_SIDE 32

__kernel void multiply(__global const float* a, __global const float* b, __global float* out, int n) {
    __local float a_tile[TILE_SIDE][TILE_SIDE + 1];
    __local float b_tile[TILE_SIDE][TILE_SIDE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int left = get_group_id(0) * TILE_SIDE;
    const int top = get_group_id(1) * TILE_SIDE;

    // TODO: compute SIDE by SIDE outputs.
    float sum = 0;
    for (int first = 0; first < n; first += TILE_SIDE) {
        a_tile[y][x] = a[(top + y) * n + first + x];
        b_tile[y][x] = b[(first + y) * n + left + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE_SIDE; ++k) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[(top + y) * n + left + x] = sum;
}
