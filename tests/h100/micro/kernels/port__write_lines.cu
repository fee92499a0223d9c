// One block on each of four SMs writes whole lines of 4 MB, over and over.
// launch: --kernel port_write_lines --grid 4 --block 1024 --arg out=zeros:1048576

extern "C" __global__ void port_write_lines(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 8
  for (int k = 0; k < 128; k++) {
    out[(i + k * 40992) & 1048575] = 1.0f;
  }
}
