// The 8x8 cosine transform and quantisation of a 2048x2048 picture of bytes.
// Each thread transforms a row and then a column in registers, with a turn through shared memory.
// launch: --kernel jpeg_lines --grid 8,256 --block 256 --arg picture=fill:4194304:52,55,61,66,70,161,64,73 --arg scales=random:64 --arg out=zeros:4194304 --arg width=2048

__constant__ float BASIS[64] = {
    0.353553f, 0.353553f, 0.353553f, 0.353553f, 0.353553f, 0.353553f, 0.353553f, 0.353553f,
    0.490393f, 0.415735f, 0.277785f, 0.097545f, -0.097545f, -0.277785f, -0.415735f, -0.490393f,
    0.461940f, 0.191342f, -0.191342f, -0.461940f, -0.461940f, -0.191342f, 0.191342f, 0.461940f,
    0.415735f, -0.097545f, -0.490393f, -0.277785f, 0.277785f, 0.490393f, 0.097545f, -0.415735f,
    0.353553f, -0.353553f, -0.353553f, 0.353553f, 0.353553f, -0.353553f, -0.353553f, 0.353553f,
    0.277785f, -0.490393f, 0.097545f, 0.415735f, -0.415735f, -0.097545f, 0.490393f, -0.277785f,
    0.191342f, -0.461940f, 0.461940f, -0.191342f, -0.191342f, 0.461940f, -0.461940f, 0.191342f,
    0.097545f, -0.277785f, 0.415735f, -0.490393f, 0.490393f, -0.415735f, 0.277785f, -0.097545f};

__device__ __forceinline__ float coefficient(const float (&v)[8], int u) {
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 4; k++) sum += BASIS[u * 8 + k] * (u % 2 ? v[k] - v[7 - k] : v[k] + v[7 - k]);
  return sum;
}

extern "C" __global__ void jpeg_lines(
    const unsigned char* __restrict__ picture, const float* __restrict__ scales, short* __restrict__ out, int width) {
  __shared__ float strip[8][32 * 9];
  int t = threadIdx.x, row = t / 32, tile = t % 32;
  int corner = blockIdx.y * 8 * width + blockIdx.x * 256;
  uint2 bytes = *reinterpret_cast<const uint2*>(picture + corner + row * width + tile * 8);
  float v[8];
#pragma unroll
  for (int k = 0; k < 8; k++) v[k] = ((k < 4 ? bytes.x : bytes.y) >> k % 4 * 8 & 255) - 128.0f;
#pragma unroll
  for (int u = 0; u < 8; u++) strip[row][tile * 9 + u] = coefficient(v, u);
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 8; k++) v[k] = strip[k][t + t / 8];
#pragma unroll
  for (int u = 0; u < 8; u++) out[corner + u * width + t] = __float2int_rn(coefficient(v, u) * scales[u * 8 + t % 8]);
}
