// Dependent shuffles in blocks of 1024.
// launch: --kernel shuffle_rate --grid 132 --block 1024 --arg out=zeros:135168

extern "C" __global__ void shuffle_rate(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i;
#pragma unroll 8
  for (int k = 0; k < 512; k++) {
    v += __shfl_xor_sync(0xffffffffu, v, 1);
  }
  out[i] = v;
}
