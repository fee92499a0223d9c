// A chain of v = v * 0.99 + 1.0, in blocks of 32.
// launch: --kernel chain_double --grid 132 --block 32 --arg out=zeros:4224 --arg n=3

extern "C" __global__ void chain_double(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double v = i % 7 + 1;
#pragma unroll 16
  for (int k = 0; k < 1024; k++) {
    v = v * 0.99 + 1.0;
  }
  out[i] = v;
}
