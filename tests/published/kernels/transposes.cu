// The five kernels of Mark Harris's "An Efficient Matrix Transpose in CUDA C/C++", written from their
// descriptions. A block of 32x8 threads moves a 32x32 tile of a square matrix.
constexpr int side = 32;
constexpr int rows_at_once = 8;

template <bool transposes>
__device__ void move_directly(const float* in, float* out) {
    const int width = gridDim.x * side;
    const int x = blockIdx.x * side + threadIdx.x;
    const int y = blockIdx.y * side + threadIdx.y;
    for (int row = 0; row < side; row += rows_at_once) {
        out[transposes ? x * width + y + row : (y + row) * width + x] = in[(y + row) * width + x];
    }
}

template <bool transposes, int padding>
__device__ void move_through_tile(const float* in, float* out) {
    __shared__ float tile[side][side + padding];
    const int width = gridDim.x * side;
    const int tx = threadIdx.x;
    const int ty = threadIdx.y;
    const int left = blockIdx.x * side;
    const int top = blockIdx.y * side;
    for (int row = 0; row < side; row += rows_at_once) {
        tile[ty + row][tx] = in[(top + ty + row) * width + left + tx];
    }
    __syncthreads();
    for (int row = 0; row < side; row += rows_at_once) {
        if (transposes) {
            out[(left + ty + row) * width + top + tx] = tile[tx][ty + row];
        } else {
            out[(top + ty + row) * width + left + tx] = tile[ty + row][tx];
        }
    }
}

__global__ void copy(const float* in, float* out) {
    move_directly<false>(in, out);
}

__global__ void copy_through_tile(const float* in, float* out) {
    move_through_tile<false, 0>(in, out);
}

__global__ void naive(const float* in, float* out) {
    move_directly<true>(in, out);
}

__global__ void tiled(const float* in, float* out) {
    move_through_tile<true, 0>(in, out);
}

__global__ void padded(const float* in, float* out) {
    move_through_tile<true, 1>(in, out);
}
