// silu(gate) * up for 1024 tokens of 5632 bfloat16 values; each row of the input holds gate, then up.
// A block of 256 takes a token in pairs, with fast intrinsics.
// launch: --kernel swiglu_pairs --grid 1024 --block 256 --arg in=fill:11534336:0x3f80,0xbf00,0x4010,0x3e40 --arg out=zeros:5767168 --arg width=5632

#include <cuda_bf16.h>

__device__ __forceinline__ float silu(float x) { return __fdividef(x, 1.0f + __expf(-x)); }

extern "C" __global__ void swiglu_pairs(
    const __nv_bfloat16* __restrict__ in, __nv_bfloat16* __restrict__ out, int width) {
  const __nv_bfloat162* gates = reinterpret_cast<const __nv_bfloat162*>(in + blockIdx.x * 2 * width);
  const __nv_bfloat162* ups = gates + width / 2;
  __nv_bfloat162* results = reinterpret_cast<__nv_bfloat162*>(out + blockIdx.x * width);
#pragma unroll 4
  for (int i = threadIdx.x; i < width / 2; i += 256) {
    float2 gate = __bfloat1622float2(gates[i]);
    results[i] = __hmul2(__floats2bfloat162_rn(silu(gate.x), silu(gate.y)), ups[i]);
  }
}
