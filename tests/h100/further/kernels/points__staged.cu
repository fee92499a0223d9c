// Lengths of 3-vectors, and the vectors scaled, coalesced through shared memory.
// launch: --kernel points_staged --grid 8192 --block 256 --arg in=iota:6291456 --arg out=zeros:6291456

extern "C" __global__ void points_staged(const float* in, float* out) {
  __shared__ float tile[768];
  int t = threadIdx.x;
  int base = blockIdx.x * 768;
#pragma unroll
  for (int k = 0; k < 3; k++) {
    float v = in[base + k * 256 + t];
    tile[k * 256 + t] = v;
  }
  __syncthreads();
  float x = tile[3 * t];
  float y = tile[3 * t + 1];
  float z = tile[3 * t + 2];
  float scale = rsqrtf(x * x + y * y + z * z + 1.0f);
  tile[3 * t] = x * scale;
  tile[3 * t + 1] = y * scale;
  tile[3 * t + 2] = z * scale;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 3; k++) {
    float v = tile[k * 256 + t];
    out[base + k * 256 + t] = v;
  }
}
