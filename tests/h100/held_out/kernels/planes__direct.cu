// Five planes are interleaved, with strided stores.
// launch: --kernel planes_direct --grid 4096 --block 256 --arg in=iota:5242880 --arg out=zeros:5242880

extern "C" __global__ void planes_direct(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
#pragma unroll
  for (int c = 0; c < 5; c++) {
    float v = in[c * 1048576 + i];
    out[i * 5 + c] = v;
  }
}
