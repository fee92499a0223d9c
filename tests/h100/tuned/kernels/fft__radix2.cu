// 4096 Stockham transforms of 512 complex points.
// Nine passes of radix 2 between two shared buffers, with precise twiddles.
// launch: --kernel fft_radix2 --grid 4096 --block 256 --arg in=fill:2097152:1,0.5,-2,0.25,3,-1,0,2 --arg out=zeros:2097152

__device__ __forceinline__ float2 times(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__device__ __forceinline__ void butterfly(float2& a, float2& b) {
  float2 old = a;
  a = make_float2(old.x + b.x, old.y + b.y);
  b = make_float2(old.x - b.x, old.y - b.y);
}

extern "C" __global__ void fft_radix2(const float2* __restrict__ in, float2* __restrict__ out) {
  __shared__ float2 buffer[2][512];
  int t = threadIdx.x, now = 0;
  buffer[0][t] = in[blockIdx.x * 512 + t];
  buffer[0][t + 256] = in[blockIdx.x * 512 + t + 256];
  __syncthreads();
  for (int span = 1; span < 512; span *= 2) {
    int k = t & (span - 1);
    float2 twiddle;
    sincospif(-float(k) / span, &twiddle.y, &twiddle.x);
    float2 a = buffer[now][t], b = times(buffer[now][t + 256], twiddle);
    butterfly(a, b);
    now ^= 1;
    buffer[now][2 * t - k] = a;
    buffer[now][2 * t - k + span] = b;
    __syncthreads();
  }
  out[blockIdx.x * 512 + t] = buffer[now][t];
  out[blockIdx.x * 512 + t + 256] = buffer[now][t + 256];
}
