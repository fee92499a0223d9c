// Every SM writes one whole sector of each line of 4 MB, over and over.
// launch: --kernel l2_write_sectors --grid 264 --block 1024 --arg out=zeros:1048576

extern "C" __global__ void l2_write_sectors(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 8
  for (int k = 0; k < 64; k++) {
    out[(i / 8 * 32 + i % 8 + k * 40968) & 1048575] = 1.0f;
  }
}
