// 8 MB inverted in pieces of 1 bytes, four for each thread.
// launch: --kernel width_bytes --grid 8192 --block 256 --arg in=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void width_bytes(const unsigned* in, unsigned* out) {
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int i = blockIdx.x * 1024 + k * 256 + threadIdx.x;
    unsigned char v = ((const unsigned char*)in)[i];
    ((unsigned char*)out)[i] = ~v;
  }
}
