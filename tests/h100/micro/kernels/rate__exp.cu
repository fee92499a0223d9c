// A chain of v = expf(-v), in blocks of 1024.
// launch: --kernel rate_exp --grid 132 --block 1024 --arg out=zeros:135168 --arg n=3

extern "C" __global__ void rate_exp(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i % 7 + 1;
#pragma unroll 4
  for (int k = 0; k < 128; k++) {
    v = expf(-v);
  }
  out[i] = v;
}
