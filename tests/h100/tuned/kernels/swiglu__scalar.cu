// silu(gate) * up for 1024 tokens of 5632 bfloat16 values; each row of the input holds gate, then up.
// A block of 1024 takes a token, one element at a time.
// launch: --kernel swiglu_scalar --grid 1024 --block 1024 --arg in=fill:11534336:0x3f80,0xbf00,0x4010,0x3e40 --arg out=zeros:5767168 --arg width=5632

#include <cuda_bf16.h>

extern "C" __global__ void swiglu_scalar(
    const __nv_bfloat16* __restrict__ in, __nv_bfloat16* __restrict__ out, int width) {
  const long long token = blockIdx.x;
  for (long long i = threadIdx.x; i < width; i += blockDim.x) {
    float gate = __bfloat162float(in[token * 2 * width + i]);
    float up = __bfloat162float(in[token * 2 * width + width + i]);
    out[token * width + i] = __float2bfloat16(gate / (1.0f + expf(-gate)) * up);
  }
}
