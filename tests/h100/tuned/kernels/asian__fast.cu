// Prices an Asian option from 270336 paths of 32 steps, with Philox numbers and the Box-Muller transform.
// With the fast intrinsics.
// launch: --kernel asian_fast --grid 1056 --block 256 --arg total=zeros:1 --arg seed=2024 --arg steps=32 --arg drift=0.0003 --arg volatility=0.035 --arg strike=1.0

__device__ __forceinline__ float warp_sum(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x += __shfl_xor_sync(0xffffffff, x, offset);
  return x;
}

__device__ __forceinline__ uint4 philox(uint4 c, uint2 key) {
#pragma unroll
  for (int round = 0; round < 10; round++) {
    c = make_uint4(__umulhi(0xcd9e8d57u, c.z) ^ c.y ^ key.x, 0xcd9e8d57u * c.z,
                   __umulhi(0xd2511f53u, c.x) ^ c.w ^ key.y, 0xd2511f53u * c.x);
    key.x += 0x9e3779b9u;
    key.y += 0xbb67ae85u;
  }
  return c;
}

__device__ __forceinline__ float uniform(unsigned bits) { return ((bits >> 9) + 0.5f) / 8388608.0f; }

__device__ __forceinline__ float2 normals(unsigned a, unsigned b) {
  float radius = __fsqrt_rn(fabsf(2.0f * __logf(uniform(a))));
  float sine, cosine;
  __sincosf(6.2831853f * uniform(b), &sine, &cosine);
  return make_float2(radius * cosine, radius * sine);
}

extern "C" __global__ void asian_fast(
    float* __restrict__ total, unsigned seed, int steps, float drift, float volatility, float strike) {
  unsigned path = blockIdx.x * blockDim.x + threadIdx.x;
  float price = 1.0f, sum = 0.0f;
  for (int step = 0; step < steps; step += 4) {
    uint4 bits = philox(make_uint4(step, 0, path, 0), make_uint2(seed, 0));
    float2 a = normals(bits.x, bits.y), b = normals(bits.z, bits.w);
    float shocks[4] = {a.x, a.y, b.x, b.y};
    for (int k = 0; k < 4; k++) {
      price *= __expf(drift + volatility * shocks[k]);
      sum += price;
    }
  }
  float payoff = warp_sum(fmaxf(sum / steps - strike, 0.0f));
  if (threadIdx.x % 32 == 0) atomicAdd(total, payoff);
}
