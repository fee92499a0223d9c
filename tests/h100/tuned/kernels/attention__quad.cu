// Attention with an online softmax for 256 heads of 128 tokens and 32 dimensions.
// Four lanes share a query, and rescale once for every eight keys.
// launch: --kernel attention_quad --grid 2,256 --block 256 --arg q=random:1048576 --arg k=random:1048576 --arg v=random:1048576 --arg out=zeros:1048576 --arg tokens=128 --arg scale=0.17677

__device__ float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
__device__ float4 times(float4 a, float s) { return make_float4(a.x * s, a.y * s, a.z * s, a.w * s); }
__device__ void add(float4& sum, float s, float4 a) {
  sum = make_float4(sum.x + s * a.x, sum.y + s * a.y, sum.z + s * a.z, sum.w + s * a.w);
}

extern "C" __global__ void __launch_bounds__(256) attention_quad(
    const float* __restrict__ q, const float* __restrict__ k, const float* __restrict__ v, float* __restrict__ out,
    int tokens, float scale) {
  __shared__ float4 keys[32][8], values[32][8];
  int part = threadIdx.x % 4, base = blockIdx.y * tokens * 8;
  int row = base + (blockIdx.x * 64 + threadIdx.x / 4) * 8;
  float4 q0 = reinterpret_cast<const float4*>(q)[row + part], q1 = reinterpret_cast<const float4*>(q)[row + part + 4];
  float4 sum0 = {}, sum1 = {};
  float top = -1e30f, weight = 0.0f;
  for (int first = 0; first < tokens; first += 32) {
    keys[threadIdx.x / 8][threadIdx.x % 8] = reinterpret_cast<const float4*>(k)[base + first * 8 + threadIdx.x];
    values[threadIdx.x / 8][threadIdx.x % 8] = reinterpret_cast<const float4*>(v)[base + first * 8 + threadIdx.x];
    __syncthreads();
#pragma unroll 1
    for (int chunk = 0; chunk < 32; chunk += 8) {
      float score[8], next = top;
#pragma unroll
      for (int j = 0; j < 8; j++) {
        float s = dot(q0, keys[chunk + j][part]) + dot(q1, keys[chunk + j][part + 4]);
        s += __shfl_xor_sync(0xffffffff, s, 1);
        s += __shfl_xor_sync(0xffffffff, s, 2);
        score[j] = s * scale;
        next = fmaxf(next, score[j]);
      }
      float fade = __expf(top - next);
      top = next;
      weight *= fade;
      sum0 = times(sum0, fade);
      sum1 = times(sum1, fade);
#pragma unroll
      for (int j = 0; j < 8; j++) {
        float p = __expf(score[j] - top);
        weight += p;
        add(sum0, p, values[chunk + j][part]);
        add(sum1, p, values[chunk + j][part + 4]);
      }
    }
    __syncthreads();
  }
  reinterpret_cast<float4*>(out)[row + part] = times(sum0, 1.0f / weight);
  reinterpret_cast<float4*>(out)[row + part + 4] = times(sum1, 1.0f / weight);
}
