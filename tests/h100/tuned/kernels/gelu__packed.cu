// Adds a bias to 2048 rows of 4096 halves and applies GELU.
// Eight elements for each thread in 16-byte accesses, with the fast exponential.
// launch: --kernel gelu_packed --grid 2,2048 --block 256 --arg in=fill:8388608:0.5,-1.25,2,-0.125,0.75,-3,0.25,1 --arg bias=random:4096 --arg out=zeros:8388608 --arg width=4096

#include <cuda_fp16.h>

__device__ __forceinline__ float gelu(float x) {
  return __fdividef(x, 1.0f + __expf(-x * (1.5957691f + 0.0713548f * x * x)));
}

extern "C" __global__ void gelu_packed(
    const __half* __restrict__ in, const __half* __restrict__ bias, __half* __restrict__ out, int width) {
  int column = (blockIdx.x * 256 + threadIdx.x) * 8;
  int i = blockIdx.y * width + column;
  uint4 values = *reinterpret_cast<const uint4*>(in + i);
  uint4 offsets = *reinterpret_cast<const uint4*>(bias + column);
  __half2* v = reinterpret_cast<__half2*>(&values);
  const __half2* o = reinterpret_cast<const __half2*>(&offsets);
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float2 x = __half22float2(__hadd2(v[k], o[k]));
    v[k] = __floats2half2_rn(gelu(x.x), gelu(x.y));
  }
  *reinterpret_cast<uint4*>(out + i) = values;
}
