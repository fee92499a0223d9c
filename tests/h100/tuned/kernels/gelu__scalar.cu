// Adds a bias to 2048 rows of 4096 halves and applies GELU.
// One element for each thread, in floats with tanhf.
// launch: --kernel gelu_scalar --grid 32768 --block 256 --arg in=fill:8388608:0.5,-1.25,2,-0.125,0.75,-3,0.25,1 --arg bias=random:4096 --arg out=zeros:8388608 --arg n=8388608 --arg width=4096

#include <cuda_fp16.h>

extern "C" __global__ void gelu_scalar(const __half* in, const __half* bias, __half* out, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = __half2float(in[i]) + __half2float(bias[i % width]);
  out[i] = __float2half(0.5f * x * (1.0f + tanhf(0.7978846f * (x + 0.044715f * x * x * x))));
}
