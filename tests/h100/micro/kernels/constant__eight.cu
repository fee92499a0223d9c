// Indexed loads of constant memory: eight addresses.
// launch: --kernel constant_eight --grid 132 --block 1024 --arg out=zeros:135168 --arg zero=0

__constant__ float table[256] = {1.0f, 2.0f, 3.0f};

extern "C" __global__ void constant_eight(float* out, int zero) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 8
  for (int k = 0; k < 248; k++) {
    sum += table[i % 8 + k];
  }
  out[i] = sum;
}
