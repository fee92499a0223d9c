// Global atomic additions to scattered words of 4 MB.
// launch: --kernel atomic_scattered --grid 132 --block 1024 --arg out=zeros:1048576 --arg zero=0

extern "C" __global__ void atomic_scattered(int* out, int zero) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 4
  for (int k = 0; k < 16; k++) {
    atomicAdd(&out[(i * 33 + k * 40968) & 1048575], i);
  }
}
