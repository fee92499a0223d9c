// A chain of v = v * 0.99 + 1.0, in blocks of 1024.
// launch: --kernel rate_double --grid 132 --block 1024 --arg out=zeros:135168 --arg n=3

extern "C" __global__ void rate_double(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double v = i % 7 + 1;
#pragma unroll 16
  for (int k = 0; k < 1024; k++) {
    v = v * 0.99 + 1.0;
  }
  out[i] = v;
}
