// A 768x768x256 matrix product with 2x2 outputs for each thread.
// launch: --kernel regtile_by2 --grid 24,24 --block 16,16 --arg a=fill:196608:1 --arg b=fill:196608:2 --arg c=zeros:589824

#define R 2

extern "C" __global__ void regtile_by2(const float* a, const float* b, float* c) {
  __shared__ float ta[32][17], tb[16][32];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 32, col = blockIdx.x * 32;
  float sum[R][R] = {};
#pragma unroll 1
  for (int k0 = 0; k0 < 256; k0 += 16) {
#pragma unroll
    for (int r = 0; r < R; r++) {
      ta[ty + r * 16][tx] = a[(row + ty + r * 16) * 256 + k0 + tx];
      tb[ty][tx + r * 16] = b[(k0 + ty) * 768 + col + tx + r * 16];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++) {
#pragma unroll
      for (int r = 0; r < R * R; r++) sum[r / R][r % R] += ta[ty + r / R * 16][k] * tb[k][tx + r % R * 16];
    }
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < R * R; r++) c[(row + ty + r / R * 16) * 768 + col + tx + r % R * 16] = sum[r / R][r % R];
}
