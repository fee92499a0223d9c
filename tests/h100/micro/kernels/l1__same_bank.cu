// Loads that hit in L1: 32 lines, all in one bank.
// launch: --kernel l1_same_bank --grid 132 --block 1024 --arg in=zeros:8192 --arg out=zeros:1

extern "C" __global__ void l1_same_bank(const float* in, float* out) {
  int t = threadIdx.x % 32;
  float sum = 0.0f;
#pragma unroll 1
  for (int r = 0; r < 32; r++) {
#pragma unroll
    for (int k = 0; k < 8; k++) {
      float v = in[t * 32 + r % 4 * 256 + k * 32];
      sum += v;
    }
  }
  if (sum != 0.0f) out[0] = sum;
}
