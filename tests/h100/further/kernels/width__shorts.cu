// 8 MB inverted in pieces of 2 bytes, four for each thread.
// launch: --kernel width_shorts --grid 4096 --block 256 --arg in=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void width_shorts(const unsigned* in, unsigned* out) {
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int i = blockIdx.x * 1024 + k * 256 + threadIdx.x;
    unsigned short v = ((const unsigned short*)in)[i];
    ((unsigned short*)out)[i] = ~v;
  }
}
