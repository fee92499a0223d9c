// Every SM reads 16-byte pieces that L2 holds.
// launch: --kernel l2_read_wide --grid 264 --block 1024 --arg in=zeros:262144 --arg out=zeros:1

extern "C" __global__ void l2_read_wide(const float4* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 4
  for (int k = 0; k < 128; k++) {
    float4 v = __ldcg(&in[(i + k * 40992) & 262143]);
    sum += v.x + v.y + v.z + v.w;
  }
  if (sum != 0.0f) out[0] = sum;
}
