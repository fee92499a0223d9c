// One block on each of four SMs writes every second word of 4 MB, over and over.
// launch: --kernel port_write_halves --grid 4 --block 1024 --arg out=zeros:1048576

extern "C" __global__ void port_write_halves(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 8
  for (int k = 0; k < 64; k++) {
    out[(i * 2 + k * 41024) & 1048575] = 1.0f;
  }
}
