// A chain of v = exp(-v), in blocks of 1024.
// launch: --kernel rate_dexp --grid 132 --block 1024 --arg out=zeros:135168 --arg n=3

extern "C" __global__ void rate_dexp(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double v = i % 7 + 1;
#pragma unroll 4
  for (int k = 0; k < 64; k++) {
    v = exp(-v);
  }
  out[i] = v;
}
