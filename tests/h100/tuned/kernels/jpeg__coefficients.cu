// The 8x8 cosine transform and quantisation of a 2048x2048 picture of bytes.
// A block of 64 takes a tile, with a thread for each coefficient.
// launch: --kernel jpeg_coefficients --grid 256,256 --block 8,8 --arg picture=fill:4194304:52,55,61,66,70,161,64,73 --arg scales=random:64 --arg out=zeros:4194304 --arg width=2048

__constant__ float BASIS[64] = {
    0.353553f, 0.353553f, 0.353553f, 0.353553f, 0.353553f, 0.353553f, 0.353553f, 0.353553f,
    0.490393f, 0.415735f, 0.277785f, 0.097545f, -0.097545f, -0.277785f, -0.415735f, -0.490393f,
    0.461940f, 0.191342f, -0.191342f, -0.461940f, -0.461940f, -0.191342f, 0.191342f, 0.461940f,
    0.415735f, -0.097545f, -0.490393f, -0.277785f, 0.277785f, 0.490393f, 0.097545f, -0.415735f,
    0.353553f, -0.353553f, -0.353553f, 0.353553f, 0.353553f, -0.353553f, -0.353553f, 0.353553f,
    0.277785f, -0.490393f, 0.097545f, 0.415735f, -0.415735f, -0.097545f, 0.490393f, -0.277785f,
    0.191342f, -0.461940f, 0.461940f, -0.191342f, -0.191342f, 0.461940f, -0.461940f, 0.191342f,
    0.097545f, -0.277785f, 0.415735f, -0.490393f, 0.490393f, -0.415735f, 0.277785f, -0.097545f};

extern "C" __global__ void jpeg_coefficients(
    const unsigned char* __restrict__ picture, const float* __restrict__ scales, short* __restrict__ out, int width) {
  __shared__ float basis[8][9], tile[8][8], half[8][8];
  int x = threadIdx.x, y = threadIdx.y;
  int at = (blockIdx.y * 8 + y) * width + blockIdx.x * 8 + x;
  basis[y][x] = BASIS[y * 8 + x];
  tile[y][x] = picture[at] - 128.0f;
  __syncthreads();
  float sum = 0.0f;
  for (int k = 0; k < 8; k++) sum += basis[y][k] * tile[k][x];
  half[y][x] = sum;
  __syncthreads();
  sum = 0.0f;
  for (int k = 0; k < 8; k++) sum += half[y][k] * basis[x][k];
  out[at] = __float2int_rn(sum * scales[y * 8 + x]);
}
