// One warp on each scheduler adds up 4096 products of matrices of ones, without tensor cores, one element only.
// launch: --kernel tensorrate_reference --grid 132 --block 128 --arg ones=fill:4096:1 --arg out=zeros:16896 --arg count=4096

#include <cuda_fp16.h>

extern "C" __global__ void tensorrate_reference(const half* __restrict__ ones, float* __restrict__ out, int count) {
  float total = 0.0f, a = __half2float(ones[threadIdx.x]), b = __half2float(ones[threadIdx.x + 128]);
  for (int i = 0; i < count * 16; i++) total += a * b;
  out[blockIdx.x * 128 + threadIdx.x] = total;
}
// small: --kernel tensorrate_reference --grid 1 --block 128 --arg ones=fill:4096:1 --arg out=zeros:128 --arg count=32
