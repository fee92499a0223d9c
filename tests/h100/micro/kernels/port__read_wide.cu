// One block on each of four SMs reads 16-byte pieces that L2 holds.
// launch: --kernel port_read_wide --grid 4 --block 1024 --arg in=zeros:32768 --arg out=zeros:1

extern "C" __global__ void port_read_wide(const float4* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 4
  for (int k = 0; k < 128; k++) {
    float4 v = __ldcg(&in[(i + k * 40992) & 32767]);
    sum += v.x + v.y + v.z + v.w;
  }
  if (sum != 0.0f) out[0] = sum;
}
