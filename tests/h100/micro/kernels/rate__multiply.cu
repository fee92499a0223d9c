// A chain of v = v * v + n, in blocks of 1024.
// launch: --kernel rate_multiply --grid 132 --block 1024 --arg out=zeros:135168 --arg n=3

extern "C" __global__ void rate_multiply(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i % 7 + 1;
#pragma unroll 16
  for (int k = 0; k < 1024; k++) {
    v = v * v + n;
  }
  out[i] = v;
}
