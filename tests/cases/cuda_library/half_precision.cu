// Half and bfloat16 values through shared memory, shuffles and atomics.
// launch: --grid 1 --block 32 --arg in=iota:64 --arg total=zeros:1
// expect: clean
#include <cassert>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void halves(const half* in, half* total) {
  __shared__ half2 pairs[32];
  const int t = threadIdx.x;
  pairs[t] = __ldcg(reinterpret_cast<const half2*>(in) + t);
  __syncwarp();
  const half2 mirrored = pairs[31 - t];
  const float2 sums = __half22float2(__hfma2(mirrored, __float2half2_rn(1), pairs[t]));
  assert(sums.x == 62 && sums.y == 64);
  assert(__hbeq2(__shfl_xor_sync(0xffffffff, pairs[t], 31), mirrored));
  assert(__half2float(half(2048) + in[1]) == 2048 && __half_as_ushort(in[1]) == 0x3c00);
  assert(__float2half_ru(2048.5f) == half(2050) && hsqrt(in[9]) == in[3] && -in[1] < in[0]);
  assert(__bfloat162float(__float2bfloat16(257.f * float(in[1]))) == 256 && float(nv_bfloat16(259) * nv_bfloat16(2)) == 520);

  atomicAdd(total, in[2]);
  __syncwarp();
  assert(*total == half(64));
}
