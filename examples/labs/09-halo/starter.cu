constexpr int block = 16;
constexpr int radius = 3;
constexpr int taps = 2 * radius + 1;
constexpr int side = block + 2 * radius;

__global__ void box_filter(const int* in, int* out, int width, int height) {
    __shared__ int tile[side][side];
    // The pixel that belongs in tile[0][0]. It may lie outside the image.
    const int left = blockIdx.x * block - radius;
    const int top = blockIdx.y * block - radius;

    // TODO: this fills 256 of the 484 cells.
    const int column = threadIdx.x;
    const int row = threadIdx.y;
    const int x = left + column;
    const int y = top + row;
    tile[row][column] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0;
    __syncthreads();

    int sum = 0;
    for (int down = 0; down < taps; ++down) {
        for (int across = 0; across < taps; ++across) {
            sum += tile[threadIdx.y + down][threadIdx.x + across];
        }
    }
    const int out_x = blockIdx.x * blockDim.x + threadIdx.x;
    const int out_y = blockIdx.y * blockDim.y + threadIdx.y;
    if (out_x < width && out_y < height) {
        out[out_y * width + out_x] = sum;
    }
}
