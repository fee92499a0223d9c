constexpr int ITEMS = 32;
constexpr int rows = 48;
constexpr int window = 5;
constexpr int columns = ITEMS + window - 1;

__global__ void ridges(const int* in, int* out, int width) {
    // TODO: fill all the places of a compute unit.
    __shared__ int tile[rows][columns];
    const int item = threadIdx.x;
    const int left = blockIdx.x * ITEMS;

    int sum = 0;
    for (int row = 0; row < rows; ++row) {
        for (int cell = item; cell < columns; cell += ITEMS) {
            tile[row][cell] = in[row * width + min(left + cell, width - 1)];
        }
    }
    __syncthreads();
    for (int row = 0; row < rows; ++row) {
        int largest = tile[row][item];
        for (int step = 1; step < window; ++step) {
            largest = max(largest, tile[row][item + step]);
        }
        sum += largest;
    }
    if (left + item < width) {
        out[left + item] = sum;
    }
}
