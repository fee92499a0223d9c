// Every SM writes every second word of 4 MB, over and over.
// launch: --kernel l2_write_halves --grid 264 --block 1024 --arg out=zeros:1048576

extern "C" __global__ void l2_write_halves(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 8
  for (int k = 0; k < 64; k++) {
    out[(i * 2 + k * 41024) & 1048575] = 1.0f;
  }
}
