// A chain of v = (v ^ n) + (v >> 3), in blocks of 1024.
// launch: --kernel rate_integer --grid 132 --block 1024 --arg out=zeros:135168 --arg n=3

extern "C" __global__ void rate_integer(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i % 7 + 1;
#pragma unroll 16
  for (int k = 0; k < 1024; k++) {
    v = (v ^ n) + (v >> 3);
  }
  out[i] = v;
}
