// Indexed loads of constant memory: uniform addresses.
// launch: --kernel constant_uniform --grid 132 --block 1024 --arg out=zeros:135168 --arg zero=0

__constant__ float table[256] = {1.0f, 2.0f, 3.0f};

extern "C" __global__ void constant_uniform(float* out, int zero) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 8
  for (int k = 0; k < 248; k++) {
    sum += table[zero * i + k];
  }
  out[i] = sum;
}
