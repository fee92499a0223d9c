// A 17-tap filter down the columns, through shared memory.
// launch: --kernel columns_staged --grid 64,128 --block 32,8 --arg in=iota:2129920 --arg out=zeros:2097152

#define WIDTH 2048

extern "C" __global__ void columns_staged(const float* in, float* out) {
  __shared__ float tile[24][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * 32 + tx, y = blockIdx.y * 8 + ty;
#pragma unroll
  for (int k = 0; k < 24; k += 8) {
    float v = in[(y + k) * WIDTH + x];
    tile[ty + k][tx] = v;
  }
  __syncthreads();
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 17; k++) {
    float v = tile[ty + k][tx];
    sum += v * (float)(k + 1);
  }
  out[y * WIDTH + x] = sum;
}
