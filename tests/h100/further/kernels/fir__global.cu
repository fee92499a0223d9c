// A 32-tap filter with its weights in global memory.
// launch: --kernel fir_global --grid 8192 --block 256 --arg in=fill:2097184:1 --arg weights=fill:32:0.5 --arg out=zeros:2097152

extern "C" __global__ void fir_global(const float* in, const float* weights, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float s[288];
  int t = threadIdx.x;
  s[t] = in[i];
  if (t < 32) s[256 + t] = in[i + 256];
  __syncthreads();
  float sum = 0.0f;
#pragma unroll 32
  for (int k = 0; k < 32; k++) {
    sum += s[t + k] * weights[k];
  }
  out[i] = sum;
}
