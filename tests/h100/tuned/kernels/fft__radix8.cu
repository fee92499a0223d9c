// 4096 Stockham transforms of 512 complex points.
// Three passes of radix 8 in registers, exchanged through padded shared memory.
// launch: --kernel fft_radix8 --grid 4096 --block 64 --arg in=fill:2097152:1,0.5,-2,0.25,3,-1,0,2 --arg out=zeros:2097152

__device__ __forceinline__ float2 times(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__device__ __forceinline__ void butterfly(float2& a, float2& b) {
  float2 old = a;
  a = make_float2(old.x + b.x, old.y + b.y);
  b = make_float2(old.x - b.x, old.y - b.y);
}

__device__ __forceinline__ int padded(int i) { return i + i / 8; }

// Leaves its results in bit-reversed order.
__device__ __forceinline__ void transform8(float2 (&v)[8]) {
  for (int k = 0; k < 4; k++) butterfly(v[k], v[k + 4]);
  v[5] = times(v[5], make_float2(0.70710678f, -0.70710678f));
  v[6] = make_float2(v[6].y, -v[6].x);
  v[7] = times(v[7], make_float2(-0.70710678f, -0.70710678f));
  for (int k = 0; k < 8; k += 4) {
    butterfly(v[k], v[k + 2]);
    butterfly(v[k + 1], v[k + 3]);
    v[k + 3] = make_float2(v[k + 3].y, -v[k + 3].x);
    butterfly(v[k], v[k + 1]);
    butterfly(v[k + 2], v[k + 3]);
  }
}

extern "C" __global__ void __launch_bounds__(64) fft_radix8(const float2* __restrict__ in, float2* __restrict__ out) {
  __shared__ float2 buffer[512 + 64];
  const int reversed[8] = {0, 4, 2, 6, 1, 5, 3, 7};
  int t = threadIdx.x;
  float2 v[8];
#pragma unroll
  for (int r = 0; r < 8; r++) v[r] = in[blockIdx.x * 512 + t + 64 * r];
  transform8(v);
#pragma unroll
  for (int span = 1; span < 64; span *= 8) {
#pragma unroll
    for (int r = 0; r < 8; r++) buffer[padded(t / span * span * 8 + t % span + r * span)] = v[reversed[r]];
    __syncthreads();
    float angle = -6.2831853f * (t % (8 * span)) / (64 * span);
#pragma unroll
    for (int r = 0; r < 8; r++) {
      v[r] = buffer[padded(t + 64 * r)];
      if (r > 0) v[r] = times(v[r], make_float2(__cosf(r * angle), __sinf(r * angle)));
    }
    __syncthreads();
    transform8(v);
  }
#pragma unroll
  for (int r = 0; r < 8; r++) out[blockIdx.x * 512 + t + 64 * r] = v[reversed[r]];
}
