// 2048 number-theoretic transforms of 512 points modulo 2^64 - 2^32 + 1, with stand-in twiddles.
// One butterfly for each thread and barrier, in shared memory.
// launch: --kernel ntt_radix2 --grid 2048 --block 256 --arg data=iota:1048576 --arg twiddles=fill:512:0x185629dcda58878c,0x3d4f1a7c9be02215,0x7277203076849721,0x0ffffffe00000001

using u64 = unsigned long long;
constexpr u64 PRIME = 0xffffffff00000001ull;

__device__ __forceinline__ u64 subtract(u64 a, u64 b) { return a >= b ? a - b : a - b + PRIME; }
__device__ __forceinline__ u64 add(u64 a, u64 b) { return subtract(a, PRIME - b); }

__device__ __forceinline__ u64 multiply(u64 a, u64 b) {
  u64 low = a * b, high = __umul64hi(a, b);
  if (low >= PRIME) low -= PRIME;
  return add(subtract(low, high >> 32), (high & 0xffffffff) * 0xffffffff);
}

__device__ __forceinline__ void butterfly(u64& a, u64& b, u64 twiddle) {
  u64 product = multiply(b, twiddle);
  b = subtract(a, product);
  a = add(a, product);
}

extern "C" __global__ void ntt_radix2(
    unsigned long long* __restrict__ data, const unsigned long long* __restrict__ twiddles) {
  __shared__ u64 s[512];
  int t = threadIdx.x;
  u64* mine = data + blockIdx.x * 512;
  s[t] = mine[t];
  s[t + 256] = mine[t + 256];
  __syncthreads();
#pragma unroll 1
  for (int groups = 1, span = 256; span > 0; groups *= 2, span /= 2) {
    int group = t / span, at = group * 2 * span + t % span;
    butterfly(s[at], s[at + span], twiddles[groups + group]);
    __syncthreads();
  }
  mine[t] = s[t];
  mine[t + 256] = s[t + 256];
}
