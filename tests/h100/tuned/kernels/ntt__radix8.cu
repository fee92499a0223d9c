// 2048 number-theoretic transforms of 512 points modulo 2^64 - 2^32 + 1, with stand-in twiddles.
// Three stages at a time on eight values in registers.
// launch: --kernel ntt_radix8 --grid 2048 --block 64 --arg data=iota:1048576 --arg twiddles=fill:512:0x185629dcda58878c,0x3d4f1a7c9be02215,0x7277203076849721,0x0ffffffe00000001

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

__device__ __forceinline__ int padded(int i) { return i + i / 8; }

extern "C" __global__ void __launch_bounds__(64) ntt_radix8(
    unsigned long long* __restrict__ data, const unsigned long long* __restrict__ twiddles) {
  __shared__ u64 s[512 + 64];
  int t = threadIdx.x;
  u64* mine = data + blockIdx.x * 512;
  u64 v[8];
#pragma unroll
  for (int span = 64; span > 0; span /= 8) {
    int group = t / span, first = group * 8 * span + t % span;
#pragma unroll
    for (int r = 0; r < 8; r++) v[r] = span == 64 ? mine[first + r * span] : s[padded(first + r * span)];
#pragma unroll
    for (int stage = 0; stage < 3; stage++) {
      int gap = 4 >> stage;
#pragma unroll
      for (int r = 0; r < 8; r++)
        if (!(r & gap)) butterfly(v[r], v[r | gap], twiddles[((64 / span + group) << stage) + r / (2 * gap)]);
    }
#pragma unroll
    for (int r = 0; r < 8; r++) s[padded(first + r * span)] = v[r];
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < 8; r++) mine[t + 64 * r] = s[padded(t + 64 * r)];
}
