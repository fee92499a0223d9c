// Each thread writes 16 adjacent words, one store after the other.
// launch: --kernel combine_words16 --grid 1024 --block 256 --arg out=zeros:4194304

extern "C" __global__ void combine_words16(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int k = 0; k < 16; k++) out[i * 16 + k] = i + k;
}
