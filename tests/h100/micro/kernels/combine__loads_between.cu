// Each thread copies 4 adjacent words, with a load between two stores.
// launch: --kernel combine_loads_between --grid 4096 --block 256 --arg in=iota:4194304 --arg out=zeros:4194304

extern "C" __global__ void combine_loads_between(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int k = 0; k < 4; k++) out[i * 4 + k] = in[i * 4 + k];
}
