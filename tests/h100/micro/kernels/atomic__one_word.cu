// Global atomic additions to one word.
// launch: --kernel atomic_one_word --grid 132 --block 256 --arg out=zeros:1048576 --arg zero=0

extern "C" __global__ void atomic_one_word(int* out, int zero) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 4
  for (int k = 0; k < 4; k++) {
    atomicAdd(&out[zero * i], i);
  }
}
