constexpr int SIDE = 1;
constexpr int tile_side = 32;

__global__ void multiply(const float* a, const float* b, float* out, int n) {
    __shared__ float a_tile[tile_side][tile_side + 1];
    __shared__ float b_tile[tile_side][tile_side];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int left = blockIdx.x * tile_side;
    const int top = blockIdx.y * tile_side;

    // TODO: compute SIDE by SIDE outputs.
    float sum = 0;
    for (int first = 0; first < n; first += tile_side) {
        a_tile[y][x] = a[(top + y) * n + first + x];
        b_tile[y][x] = b[(first + y) * n + left + x];
        __syncthreads();
        for (int k = 0; k < tile_side; ++k) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        __syncthreads();
    }
    out[(top + y) * n + left + x] = sum;
}
