// Partial dot products, one element for each thread.
// launch: --kernel dot_one_each --grid 16384 --block 256 --arg a=fill:4194304:1 --arg b=fill:4194304:2 --arg out=zeros:131072

extern "C" __global__ void dot_one_each(const float* a, const float* b, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float x = a[i];
  float y = b[i];
  float sum = x * y;
#pragma unroll
  for (int s = 16; s > 0; s /= 2) {
    sum += __shfl_down_sync(0xffffffffu, sum, s);
  }
  if (threadIdx.x % 32 == 0) {
    out[i / 32] = sum;
  }
}
