// Partial dot products, 64 elements for each thread in a loop that is not unrolled.
// launch: --kernel dot_loop --grid 256 --block 256 --arg a=fill:4194304:1 --arg b=fill:4194304:2 --arg out=zeros:2048

extern "C" __global__ void dot_loop(const float* a, const float* b, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 1
  for (int k = 0; k < 64; k++) {
    float x = a[k * 65536 + i];
    float y = b[k * 65536 + i];
    sum += x * y;
  }
#pragma unroll
  for (int s = 16; s > 0; s /= 2) {
    sum += __shfl_down_sync(0xffffffffu, sum, s);
  }
  if (threadIdx.x % 32 == 0) {
    out[i / 32] = sum;
  }
}
