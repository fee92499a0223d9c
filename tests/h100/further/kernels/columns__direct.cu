// A 17-tap filter down the columns, from global memory.
// launch: --kernel columns_direct --grid 64,128 --block 32,8 --arg in=iota:2129920 --arg out=zeros:2097152

#define WIDTH 2048

extern "C" __global__ void columns_direct(const float* in, float* out) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 17; k++) {
    float v = in[(y + k) * WIDTH + x];
    sum += v * (float)(k + 1);
  }
  out[y * WIDTH + x] = sum;
}
