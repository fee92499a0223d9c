// Global atomic additions to consecutive words of 4 MB.
// launch: --kernel atomic_lines --grid 132 --block 1024 --arg out=zeros:1048576 --arg zero=0

extern "C" __global__ void atomic_lines(int* out, int zero) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 4
  for (int k = 0; k < 64; k++) {
    atomicAdd(&out[(i + k * 40992) & 1048575], i);
  }
}
