// The need is width * width, but the image has 60 rows.
// launch: --grid 4,4 --block 16,16 --arg width=64 --arg height=60
// expect: clean
// warns: size-mismatch
__global__ void k(float* image, int width, int height) {
    image[(blockIdx.y * 16 + threadIdx.y) * width + blockIdx.x * 16 + threadIdx.x] = 1;
}
