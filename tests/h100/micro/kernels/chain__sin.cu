// A chain of v = sinf(v) + 1.0f, in blocks of 32.
// launch: --kernel chain_sin --grid 132 --block 32 --arg out=zeros:4224 --arg n=3

extern "C" __global__ void chain_sin(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i % 7 + 1;
#pragma unroll 4
  for (int k = 0; k < 64; k++) {
    v = sinf(v) + 1.0f;
  }
  out[i] = v;
}
