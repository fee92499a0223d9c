// Every SM writes one word of each line of 4 MB, over and over.
// launch: --kernel l2_write_words --grid 264 --block 1024 --arg out=zeros:1048576

extern "C" __global__ void l2_write_words(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 8
  for (int k = 0; k < 16; k++) {
    out[(i * 32 + k * 40968) & 1048575] = 1.0f;
  }
}
