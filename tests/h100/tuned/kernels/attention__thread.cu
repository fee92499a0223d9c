// Attention with an online softmax for 256 heads of 128 tokens and 32 dimensions.
// A thread keeps a query and its output in registers; keys and values pass through shared memory.
// launch: --kernel attention_thread --grid 256 --block 128 --arg q=random:1048576 --arg k=random:1048576 --arg v=random:1048576 --arg out=zeros:1048576 --arg tokens=128 --arg scale=0.17677

extern "C" __global__ void attention_thread(
    const float* __restrict__ q, const float* __restrict__ k, const float* __restrict__ v, float* __restrict__ out,
    int tokens, float scale) {
  __shared__ float keys[32][32], values[32][32];
  int base = blockIdx.x * tokens * 32;
  float query[32], sum[32] = {};
  for (int d = 0; d < 32; d++) query[d] = q[base + threadIdx.x * 32 + d] * scale;
  float top = -1e30f, weight = 0.0f;
  for (int first = 0; first < tokens; first += 32) {
    for (int i = threadIdx.x; i < 1024; i += 128) {
      keys[i / 32][i % 32] = k[base + first * 32 + i];
      values[i / 32][i % 32] = v[base + first * 32 + i];
    }
    __syncthreads();
    for (int j = 0; j < 32; j++) {
      float score = 0.0f;
#pragma unroll
      for (int d = 0; d < 32; d++) score += query[d] * keys[j][d];
      float next = fmaxf(top, score);
      float fade = __expf(top - next), p = __expf(score - next);
      weight = weight * fade + p;
#pragma unroll
      for (int d = 0; d < 32; d++) sum[d] = sum[d] * fade + p * values[j][d];
      top = next;
    }
    __syncthreads();
  }
  for (int d = 0; d < 32; d++) out[base + threadIdx.x * 32 + d] = sum[d] / weight;
}
