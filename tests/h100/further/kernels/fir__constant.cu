// A 32-tap filter with its weights in constant memory.
// launch: --kernel fir_constant --grid 8192 --block 256 --arg in=fill:2097184:1 --arg weights=fill:32:0.5 --arg out=zeros:2097152

__constant__ float taps[32] = {0.5f, 0.25f, 0.125f};

extern "C" __global__ void fir_constant(const float* in, const float* weights, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ float s[288];
  int t = threadIdx.x;
  s[t] = in[i];
  if (t < 32) s[256 + t] = in[i + 256];
  __syncthreads();
  float sum = 0.0f;
#pragma unroll 32
  for (int k = 0; k < 32; k++) {
    sum += s[t + k] * taps[k];
  }
  out[i] = sum;
}
