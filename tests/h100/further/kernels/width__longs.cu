// 8 MB inverted in pieces of 8 bytes, four for each thread.
// launch: --kernel width_longs --grid 1024 --block 256 --arg in=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void width_longs(const unsigned* in, unsigned* out) {
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int i = blockIdx.x * 1024 + k * 256 + threadIdx.x;
    unsigned long long v = ((const unsigned long long*)in)[i];
    ((unsigned long long*)out)[i] = ~v;
  }
}
