// Each thread writes 8 adjacent words, one store after the other.
// launch: --kernel combine_words8 --grid 2048 --block 256 --arg out=zeros:4194304

extern "C" __global__ void combine_words8(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int k = 0; k < 8; k++) out[i * 8 + k] = i + k;
}
