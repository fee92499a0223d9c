// Loads that hit in L1: consecutive 16-byte pieces.
// launch: --kernel l1_wide --grid 132 --block 1024 --arg in=zeros:8192 --arg out=zeros:1

extern "C" __global__ void l1_wide(const float4* in, float* out) {
  int t = threadIdx.x % 32;
  float sum = 0.0f;
#pragma unroll 1
  for (int r = 0; r < 32; r++) {
#pragma unroll
    for (int k = 0; k < 8; k++) {
      float4 v = in[t + r % 4 * 256 + k * 32];
      sum += v.x * v.y + v.z * v.w;
    }
  }
  if (sum != 0.0f) out[0] = sum;
}
