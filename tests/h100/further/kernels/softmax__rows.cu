// Softmax of rows of 1024, a block for each row.
// launch: --kernel softmax_rows --grid 4096 --block 256 --arg in=fill:4194304:1 --arg out=zeros:4194304

extern "C" __global__ void softmax_rows(const float* in, float* out) {
  __shared__ float part[8];
  int t = threadIdx.x, base = blockIdx.x * 1024;
  float v[4], sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    v[k] = expf(in[base + k * 256 + t]);
    sum += v[k];
  }
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(0xffffffffu, sum, d);
  if (t % 32 == 0) part[t / 32] = sum;
  __syncthreads();
  float total = 0.0f;
  for (int w = 0; w < 8; w++) total += part[w];
  for (int k = 0; k < 4; k++) out[base + k * 256 + t] = v[k] / total;
}
