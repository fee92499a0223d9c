constexpr int side = 32;
constexpr int rows_at_once = 8;

__global__ void transpose(const int* in, int* out, int width, int height) {
    // TODO: a column of this tile lies in a single bank.
    __shared__ int tile[side][side];
    const int x = threadIdx.x;
    const int left = blockIdx.x * side;
    const int top = blockIdx.y * side;

    for (int first = 0; first < side; first += rows_at_once) {
        const int y = first + threadIdx.y;
        if (left + x < width && top + y < height) {
            tile[y][x] = in[(top + y) * width + left + x];
        }
    }
    __syncthreads();
    for (int first = 0; first < side; first += rows_at_once) {
        const int y = first + threadIdx.y;
        if (top + x < height && left + y < width) {
            out[(left + y) * height + top + x] = tile[x][y];
        }
    }
}
