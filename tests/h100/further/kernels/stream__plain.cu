// 32 tiles of 4 KB for each block, loaded through registers.
// launch: --kernel stream_plain --grid 264 --block 128 --arg in=fill:2162688:1 --arg out=zeros:33792

extern "C" __global__ void stream_plain(const float4* in, float* out) {
  __shared__ __align__(16) float tile[1][1024];
  int t = threadIdx.x;
  const float4* mine = in + blockIdx.x * 32 * 256;
  float sum = 0.0f;
#pragma unroll 1
  for (int k = 0; k < 32; k++) {
    float4 a = mine[k * 256 + t], b = mine[k * 256 + 128 + t];
    ((float4*)tile[0])[t] = a;
    ((float4*)tile[0])[t + 128] = b;
    __syncthreads();
#pragma unroll
    for (int j = 0; j < 8; j++) {
      float v = tile[0][j * 128 + 127 - t];
      sum = sum * 0.5f + v * v;
    }
    __syncthreads();
  }
  out[blockIdx.x * 128 + t] = sum;
}
