constexpr int side = 4;

__global__ void multiply(const int* a, const int* b, int* out, int n) {
    __shared__ int tile_a[side][side];
    __shared__ int tile_b[side][side];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;

    int sum = 0;
    for (int first = 0; first < n; first += side) {
        tile_a[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
        tile_b[y][x] = first + y < n && column < n ? b[(first + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < side; ++k) {
            sum += tile_a[y][k] * tile_b[k][x];
        }
        __syncthreads();
    }
    if (row < n && column < n) {
        out[row * n + column] = sum;
    }
}
