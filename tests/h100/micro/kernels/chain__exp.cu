// A chain of v = expf(-v), in blocks of 32.
// launch: --kernel chain_exp --grid 132 --block 32 --arg out=zeros:4224 --arg n=3

extern "C" __global__ void chain_exp(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i % 7 + 1;
#pragma unroll 4
  for (int k = 0; k < 128; k++) {
    v = expf(-v);
  }
  out[i] = v;
}
