// Bit reversal within blocks of 1024 floats, by scattered stores.
// launch: --kernel reversal_direct --grid 4096 --block 256 --arg in=iota:4194304 --arg out=zeros:4194304

extern "C" __global__ void reversal_direct(const float* in, float* out) {
  int base = blockIdx.x * 1024;
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int j = k * 256 + threadIdx.x;
    float v = in[base + j];
    out[base + (__brev(j) >> 22)] = v;
  }
}
