// Black-Scholes prices of 2M calls and puts.
// Computed in floats with erfcf.
// launch: --kernel blackscholes_float --grid 2112 --block 128 --arg spot=random:2097152 --arg strike=random:2097152 --arg years=random:2097152 --arg call=zeros:2097152 --arg put=zeros:2097152 --arg n=2097152 --arg rate=0.02 --arg sigma=0.3

__device__ float normal_cdf(float d) { return 0.5f * erfcf(-0.70710678f * d); }

extern "C" __global__ void blackscholes_float(
    const float* __restrict__ spot, const float* __restrict__ strike, const float* __restrict__ years,
    float* __restrict__ call, float* __restrict__ put, int n, float rate, float sigma) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float s = 5 + 25 * spot[i], x = 1 + 99 * strike[i], t = 0.25f + 10 * years[i];
    float spread = sigma * sqrtf(t);
    float d1 = (logf(s / x) + (rate + 0.5f * sigma * sigma) * t) / spread;
    float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
    float discounted = x * expf(-rate * t);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - s * (1 - n1);
  }
}
