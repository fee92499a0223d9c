constexpr int SIDE = 4;
constexpr int tile_side = 32;
constexpr int items = tile_side / SIDE;

__global__ void multiply(const float* a, const float* b, float* out, int n) {
    __shared__ float a_tile[tile_side][tile_side + 1];
    __shared__ float b_tile[tile_side][tile_side];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int left = blockIdx.x * tile_side;
    const int top = blockIdx.y * tile_side;

    float sums[SIDE][SIDE] = {};
    for (int first = 0; first < n; first += tile_side) {
        for (int row = y; row < tile_side; row += items) {
            for (int column = x; column < tile_side; column += items) {
                a_tile[row][column] = a[(top + row) * n + first + column];
                b_tile[row][column] = b[(first + row) * n + left + column];
            }
        }
        __syncthreads();
        for (int k = 0; k < tile_side; ++k) {
            float from_a[SIDE];
            float from_b[SIDE];
#pragma unroll
            for (int i = 0; i < SIDE; ++i) {
                from_a[i] = a_tile[y + i * items][k];
                from_b[i] = b_tile[k][x + i * items];
            }
#pragma unroll
            for (int i = 0; i < SIDE; ++i) {
#pragma unroll
                for (int j = 0; j < SIDE; ++j) {
                    sums[i][j] += from_a[i] * from_b[j];
                }
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < SIDE; ++i) {
#pragma unroll
        for (int j = 0; j < SIDE; ++j) {
            out[(top + y + i * items) * n + left + x + j * items] = sums[i][j];
        }
    }
}
