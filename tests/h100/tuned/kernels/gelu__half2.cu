// Adds a bias to 2048 rows of 4096 halves and applies GELU.
// A block takes a row, in half2 arithmetic throughout.
// launch: --kernel gelu_half2 --grid 2048 --block 256 --arg in=fill:4194304:0.5,-1.25,2,-0.125,0.75,-3,0.25,1 --arg bias=random:2048 --arg out=zeros:4194304 --arg pairs=2048

#include <cuda_fp16.h>

extern "C" __global__ void gelu_half2(
    const __half2* __restrict__ in, const __half2* __restrict__ bias, __half2* __restrict__ out, int pairs) {
  const __half2 one = __float2half2_rn(1.0f);
  const __half2 linear = __float2half2_rn(-1.5957691f), cubic = __float2half2_rn(-0.0713548f);
  for (int column = threadIdx.x; column < pairs; column += blockDim.x) {
    __half2 x = __hadd2(in[blockIdx.x * pairs + column], bias[column]);
    __half2 exponent = __hmul2(x, __hfma2(__hmul2(x, x), cubic, linear));
    out[blockIdx.x * pairs + column] = __hmul2(x, h2rcp(__hadd2(one, h2exp(exponent))));
  }
}
