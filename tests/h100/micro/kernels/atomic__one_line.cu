// Global atomic additions to one line, a word for each lane.
// launch: --kernel atomic_one_line --grid 132 --block 1024 --arg out=zeros:1048576 --arg zero=0

extern "C" __global__ void atomic_one_line(int* out, int zero) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 4
  for (int k = 0; k < 16; k++) {
    atomicAdd(&out[i % 32], i);
  }
}
