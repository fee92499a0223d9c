// A 9-point window through shared memory; eight threads load the rim.
// launch: --kernel window_staged --grid 16384 --block 256 --arg in=iota:4194312 --arg out=zeros:4194304

extern "C" __global__ void window_staged(const float* in, float* out) {
  __shared__ float tile[264];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  float a = in[i];
  tile[t] = a;
  if (t < 8) {
    float b = in[i + 256];
    tile[t + 256] = b;
  }
  __syncthreads();
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 9; k++) {
    float v = tile[t + k];
    sum += v * (float)(k + 1);
  }
  out[i] = sum;
}
