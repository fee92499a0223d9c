// One AdamW step for 3M weights.
// A grid-stride loop over float4, with the corrections worked out once.
// launch: --kernel adam_vector --grid 528 --block 256 --arg weights=fill:750000:0.5,-1,2,0.25 --arg gradients=fill:750000:0.1,-0.2,0.05,0.3 --arg first=fill:750000:0.01 --arg second=fill:750000:0.02 --arg n=750000 --arg rate=0.001 --arg beta1=0.9 --arg beta2=0.999 --arg step=10

extern "C" __global__ void adam_vector(
    float4* __restrict__ weights, const float4* __restrict__ gradients, float4* __restrict__ first,
    float4* __restrict__ second, int n, float rate, float beta1, float beta2, int step) {
  float correct1 = 1.0f / (1.0f - __powf(beta1, step)), correct2 = 1.0f / (1.0f - __powf(beta2, step));
  auto update = [&](float& w, float g, float& m, float& v) {
    m = fmaf(beta1, m - g, g);
    v = fmaf(beta2, v - g * g, g * g);
    w -= rate * (m * correct1 * rsqrtf(v * correct2 + 1e-16f) + 0.01f * w);
  };
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 w = weights[i], g = gradients[i], m = first[i], v = second[i];
    update(w.x, g.x, m.x, v.x);
    update(w.y, g.y, m.y, v.y);
    update(w.z, g.z, m.z, v.z);
    update(w.w, g.w, m.w, v.w);
    weights[i] = w;
    first[i] = m;
    second[i] = v;
  }
}
