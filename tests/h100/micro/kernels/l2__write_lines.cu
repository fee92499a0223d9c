// Every SM writes whole lines of 4 MB, over and over.
// launch: --kernel l2_write_lines --grid 264 --block 1024 --arg out=zeros:1048576

extern "C" __global__ void l2_write_lines(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 8
  for (int k = 0; k < 128; k++) {
    out[(i + k * 40992) & 1048575] = 1.0f;
  }
}
