// Partial dot products, four float4 for each thread.
// launch: --kernel dot_vectors --grid 1024 --block 256 --arg a=fill:1048576:1 --arg b=fill:1048576:2 --arg out=zeros:8192

extern "C" __global__ void dot_vectors(const float4* a, const float4* b, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float4 x = a[k * 262144 + i];
    float4 y = b[k * 262144 + i];
    sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
  }
#pragma unroll
  for (int s = 16; s > 0; s /= 2) {
    sum += __shfl_down_sync(0xffffffffu, sum, s);
  }
  if (threadIdx.x % 32 == 0) {
    out[i / 32] = sum;
  }
}
