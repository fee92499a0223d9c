#define SIDE 4
#define TILE_SIDE 32
#define ITEMS (TILE_SIDE / SIDE)

__kernel void multiply(__global const float* a, __global const float* b, __global float* out, int n) {
    __local float a_tile[TILE_SIDE][TILE_SIDE + 1];
    __local float b_tile[TILE_SIDE][TILE_SIDE];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int left = get_group_id(0) * TILE_SIDE;
    const int top = get_group_id(1) * TILE_SIDE;

    float sums[SIDE][SIDE] = {{0}};
    for (int first = 0; first < n; first += TILE_SIDE) {
        for (int row = y; row < TILE_SIDE; row += ITEMS) {
            for (int column = x; column < TILE_SIDE; column += ITEMS) {
                a_tile[row][column] = a[(top + row) * n + first + column];
                b_tile[row][column] = b[(first + row) * n + left + column];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE_SIDE; ++k) {
            float from_a[SIDE];
            float from_b[SIDE];
#pragma unroll
            for (int i = 0; i < SIDE; ++i) {
                from_a[i] = a_tile[y + i * ITEMS][k];
                from_b[i] = b_tile[k][x + i * ITEMS];
            }
#pragma unroll
            for (int i = 0; i < SIDE; ++i) {
#pragma unroll
                for (int j = 0; j < SIDE; ++j) {
                    sums[i][j] += from_a[i] * from_b[j];
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < SIDE; ++i) {
#pragma unroll
        for (int j = 0; j < SIDE; ++j) {
            out[(top + y + i * ITEMS) * n + left + x + j * ITEMS] = sums[i][j];
        }
    }
}
