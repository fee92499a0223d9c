// Attention with an online softmax for 256 heads of 128 tokens and 32 dimensions.
// A warp takes four queries: lanes are keys for the scores, then dimensions for the output.
// launch: --kernel attention_warp --grid 4,256 --block 256 --arg q=random:1048576 --arg k=random:1048576 --arg v=random:1048576 --arg out=zeros:1048576 --arg tokens=128 --arg scale=0.17677

__device__ __forceinline__ float warp_sum(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x += __shfl_xor_sync(0xffffffff, x, offset);
  return x;
}

__device__ __forceinline__ float warp_max(float x) {
#pragma unroll
  for (int offset = 16; offset > 0; offset >>= 1) x = fmaxf(x, __shfl_xor_sync(0xffffffff, x, offset));
  return x;
}

extern "C" __global__ void __launch_bounds__(256) attention_warp(
    const float* __restrict__ q, const float* __restrict__ k, const float* __restrict__ v, float* __restrict__ out,
    int tokens, float scale) {
  __shared__ float queries[32][32], keys[32][33], values[32][32];
  int lane = threadIdx.x % 32, mine = threadIdx.x / 32 * 4;
  int base = blockIdx.y * tokens * 32;
  float sum[4] = {}, weight[4] = {}, top[4];
  for (int r = 0; r < 4; r++) {
    queries[mine + r][lane] = q[base + (blockIdx.x * 32 + mine + r) * 32 + lane] * scale;
    top[r] = -1e30f;
  }
  for (int first = 0; first < tokens; first += 32) {
    for (int r = 0; r < 4; r++) {
      keys[mine + r][lane] = k[base + (first + mine + r) * 32 + lane];
      values[mine + r][lane] = v[base + (first + mine + r) * 32 + lane];
    }
    __syncthreads();
    float p[4] = {};
#pragma unroll 8
    for (int d = 0; d < 32; d++)
      for (int r = 0; r < 4; r++) p[r] += queries[mine + r][d] * keys[lane][d];
#pragma unroll
    for (int r = 0; r < 4; r++) {
      float next = fmaxf(top[r], warp_max(p[r]));
      float fade = __expf(top[r] - next);
      p[r] = __expf(p[r] - next);
      weight[r] = weight[r] * fade + p[r];
      sum[r] *= fade;
      top[r] = next;
    }
#pragma unroll 8
    for (int j = 0; j < 32; j++)
      for (int r = 0; r < 4; r++) sum[r] += __shfl_sync(0xffffffff, p[r], j) * values[j][lane];
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < 4; r++) out[base + (blockIdx.x * 32 + mine + r) * 32 + lane] = sum[r] / warp_sum(weight[r]);
}
