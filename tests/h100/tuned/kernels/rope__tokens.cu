// Rotary position embedding, in place, of 2048 tokens with 32 heads of 128 floats.
// A block takes a token: it works out the angles once, then turns four pairs at a time.
// launch: --kernel rope_tokens --grid 2048 --block 128 --arg q=fill:8388608:0.5,-1,2,0.25 --arg positions=iota:2048 --arg heads=32 --arg dimensions=128 --arg base=10000

extern "C" __global__ void rope_tokens(
    float* __restrict__ q, const int* __restrict__ positions, int heads, int dimensions, float base) {
  __shared__ __align__(16) float cosines[64], sines[64];
  int t = threadIdx.x;
  if (t < 64) sincosf(positions[blockIdx.x] * exp2f(-2.0f * t / dimensions * log2f(base)), &sines[t], &cosines[t]);
  __syncthreads();
  float4 c = reinterpret_cast<float4*>(cosines)[t % 16], s = reinterpret_cast<float4*>(sines)[t % 16];
  for (int head = t / 16; head < heads; head += 8) {
    float4* p = reinterpret_cast<float4*>(q + (blockIdx.x * heads + head) * dimensions) + t % 16;
    float4 x = p[0], y = p[16];
    p[0] = make_float4(x.x * c.x - y.x * s.x, x.y * c.y - y.y * s.y, x.z * c.z - y.z * s.z, x.w * c.w - y.w * s.w);
    p[16] = make_float4(x.x * s.x + y.x * c.x, x.y * s.y + y.y * c.y, x.z * s.z + y.z * c.z, x.w * s.w + y.w * c.w);
  }
}
