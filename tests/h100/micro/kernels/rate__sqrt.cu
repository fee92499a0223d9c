// A chain of v = sqrtf(v) + 1.0f, in blocks of 1024.
// launch: --kernel rate_sqrt --grid 132 --block 1024 --arg out=zeros:135168 --arg n=3

extern "C" __global__ void rate_sqrt(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i % 7 + 1;
#pragma unroll 4
  for (int k = 0; k < 128; k++) {
    v = sqrtf(v) + 1.0f;
  }
  out[i] = v;
}
