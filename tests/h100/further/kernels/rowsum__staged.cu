// Each thread sums a row of 32 floats, staged in rows of 32.
// launch: --kernel rowsum_staged --grid 2048 --block 128 --arg in=iota:8388608 --arg out=zeros:262144

extern "C" __global__ void rowsum_staged(const float* in, float* out) {
  __shared__ float tile[128][32];
  int t = threadIdx.x;
#pragma unroll 4
  for (int k = 0; k < 32; k++) {
    float v = in[blockIdx.x * 4096 + k * 128 + t];
    tile[k * 4 + t / 32][t % 32] = v;
  }
  __syncthreads();
  float sum = 0.0f;
#pragma unroll 4
  for (int k = 0; k < 32; k++) {
    float v = tile[t][k];
    sum += v;
  }
  out[blockIdx.x * 128 + t] = sum;
}
