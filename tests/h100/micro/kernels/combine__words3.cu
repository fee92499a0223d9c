// Each thread writes 3 adjacent words, one store after the other.
// launch: --kernel combine_words3 --grid 5461 --block 256 --arg out=zeros:4194304

extern "C" __global__ void combine_words3(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int k = 0; k < 3; k++) out[i * 3 + k] = i + k;
}
