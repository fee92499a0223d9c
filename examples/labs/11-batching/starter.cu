constexpr int items = 64;
constexpr int rows = 8;

__global__ void fold(const int* in, int* out, int n) {
    __shared__ int tile[rows][items];
    const int item = threadIdx.x;
    const int first = blockIdx.x * rows * items + item;

    // TODO: each read but the first follows a write, and so waits for an ack.
    for (int row = 0; row < rows; ++row) {
        const int i = first + row * items;
        tile[row][item] = in[min(i, n - 1)];
    }
    __syncthreads();

    int sum = 0;
    for (int row = 0; row < rows; ++row) {
        sum += max(tile[row][item], tile[row][items - 1 - item]);
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
