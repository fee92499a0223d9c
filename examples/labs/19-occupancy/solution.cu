constexpr int ITEMS = 128;
constexpr int rows = 48;
constexpr int batch = 8;
constexpr int window = 5;
constexpr int columns = ITEMS + window - 1;

__global__ void ridges(const int* in, int* out, int width) {
    __shared__ int tile[batch][columns];
    const int item = threadIdx.x;
    const int left = blockIdx.x * ITEMS;

    int sum = 0;
    for (int first = 0; first < rows; first += batch) {
        for (int row = 0; row < batch; ++row) {
            for (int cell = item; cell < columns; cell += ITEMS) {
                tile[row][cell] = in[(first + row) * width + min(left + cell, width - 1)];
            }
        }
        __syncthreads();
        for (int row = 0; row < batch; ++row) {
            int largest = tile[row][item];
            for (int step = 1; step < window; ++step) {
                largest = max(largest, tile[row][item + step]);
            }
            sum += largest;
        }
        __syncthreads();
    }
    if (left + item < width) {
        out[left + item] = sum;
    }
}
