// A chain of v = 3.0f / v + 1.0f, in blocks of 32.
// launch: --kernel chain_fdiv --grid 132 --block 32 --arg out=zeros:4224 --arg n=3

extern "C" __global__ void chain_fdiv(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i % 7 + 1;
#pragma unroll 4
  for (int k = 0; k < 128; k++) {
    v = 3.0f / v + 1.0f;
  }
  out[i] = v;
}
