// Reads 64 MB in 16-byte pieces.
// launch: --kernel dram_read --grid 4096 --block 256 --arg in=zeros:4194304 --arg out=zeros:1

extern "C" __global__ void dram_read(const float4* in, float* out) {
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    float4 v = in[blockIdx.x * 1024 + k * 256 + threadIdx.x];
    sum += v.x + v.y + v.z + v.w;
  }
  if (sum != 0.0f) out[0] = sum;
}
