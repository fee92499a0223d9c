__global__ void mirror(const int* in, int* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    // TODO: take the pixel from the other end of the row, and keep within the image.
    out[y * width + x] = in[y * width + x];
}
