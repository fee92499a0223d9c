// A chain of v = 3.0 / v + 1.0, in blocks of 32.
// launch: --kernel chain_ddiv --grid 132 --block 32 --arg out=zeros:4224 --arg n=3

extern "C" __global__ void chain_ddiv(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double v = i % 7 + 1;
#pragma unroll 4
  for (int k = 0; k < 64; k++) {
    v = 3.0 / v + 1.0;
  }
  out[i] = v;
}
