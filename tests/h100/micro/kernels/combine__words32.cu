// Each thread writes 32 adjacent words, one store after the other.
// launch: --kernel combine_words32 --grid 512 --block 256 --arg out=zeros:4194304

extern "C" __global__ void combine_words32(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int k = 0; k < 32; k++) out[i * 32 + k] = i + k;
}
