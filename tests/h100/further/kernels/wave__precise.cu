// A damped wave with precise functions.
// launch: --kernel wave_precise --grid 2048 --block 256 --arg in=fill:524288:0.5 --arg out=zeros:524288

extern "C" __global__ void wave_precise(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i], sum = 0.0f;
#pragma unroll 2
  for (int k = 0; k < 16; k++) {
    sum += sinf(x) * expf(-x) + sqrtf(x + 1.0f);
    x += 0.125f;
  }
  out[i] = sum;
}
