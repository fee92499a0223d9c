// Black-Scholes prices of 2M calls and puts.
// Two options for each thread, with a polynomial and fast intrinsics.
// launch: --kernel blackscholes_fast --grid 8192 --block 128 --arg spot=random:1048576 --arg strike=random:1048576 --arg years=random:1048576 --arg call=zeros:1048576 --arg put=zeros:1048576 --arg n=1048576 --arg rate=0.02 --arg sigma=0.3

__device__ inline float normal_cdf(float d) {
  float k = __fdividef(1.0f, 1.0f + 0.2316419f * fabsf(d));
  float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212560f + k * 1.3302744f))));
  float tail = 0.39894228f * __expf(-0.5f * d * d) * series;
  return d > 0 ? 1.0f - tail : tail;
}

__device__ inline void price(float s, float x, float t, float rate, float sigma, float& call, float& put) {
  float spread = __fdividef(sigma, rsqrtf(t));
  float d1 = __fdividef(__logf(__fdividef(s, x)) + (rate + 0.5f * sigma * sigma) * t, spread);
  float discounted = x * __expf(-rate * t);
  call = s * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  put = call + discounted - s;
}

extern "C" __global__ void __launch_bounds__(128) blackscholes_fast(
    const float2* __restrict__ spot, const float2* __restrict__ strike, const float2* __restrict__ years,
    float2* __restrict__ call, float2* __restrict__ put, int n, float rate, float sigma) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float2 s = spot[i], x = strike[i], t = years[i], c, p;
  price(5 + 25 * s.x, 1 + 99 * x.x, 0.25f + 10 * t.x, rate, sigma, c.x, p.x);
  price(5 + 25 * s.y, 1 + 99 * x.y, 0.25f + 10 * t.y, rate, sigma, c.y, p.y);
  call[i] = c;
  put[i] = p;
}
