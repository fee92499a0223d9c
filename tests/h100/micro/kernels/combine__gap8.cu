// Each thread writes 4 adjacent words, with 8 multiply-adds between two stores.
// launch: --kernel combine_gap8 --grid 4096 --block 256 --arg out=zeros:4194304

extern "C" __global__ void combine_gap8(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i;
#pragma unroll 1
  for (int k = 0; k < 4; k++) {
#pragma unroll
    for (int j = 0; j < 8; j++) v = v * 0.99f + 1.0f;
    out[i * 4 + k] = v;
  }
}
