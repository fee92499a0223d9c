// A chain of v = __sinf(v), in blocks of 32.
// launch: --kernel chain_fast --grid 132 --block 32 --arg out=zeros:4224 --arg n=3

extern "C" __global__ void chain_fast(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i % 7 + 1;
#pragma unroll 16
  for (int k = 0; k < 256; k++) {
    v = __sinf(v);
  }
  out[i] = v;
}
