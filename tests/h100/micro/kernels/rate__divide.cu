// A chain of v = 1000000007 / (v | n) + k, in blocks of 1024.
// launch: --kernel rate_divide --grid 132 --block 1024 --arg out=zeros:135168 --arg n=3

extern "C" __global__ void rate_divide(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i % 7 + 1;
#pragma unroll 4
  for (int k = 0; k < 128; k++) {
    v = 1000000007 / (v | n) + k;
  }
  out[i] = v;
}
