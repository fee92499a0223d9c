// Dependent shuffles in blocks of 32.
// launch: --kernel shuffle_chain --grid 132 --block 32 --arg out=zeros:135168

extern "C" __global__ void shuffle_chain(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int v = i;
#pragma unroll 8
  for (int k = 0; k < 1024; k++) {
    v += __shfl_xor_sync(0xffffffffu, v, 1);
  }
  out[i] = v;
}
