// y += 2x: a grid-stride loop.
// launch: --kernel axpy_strided --grid 1056 --block 256 --arg in=iota:4325376 --arg out=zeros:4325376

extern "C" __global__ void axpy_strided(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
#pragma unroll 1
  for (int k = 0; k < 16; k++) {
    float x = in[k * 270336 + i];
    float y = out[k * 270336 + i];
    out[k * 270336 + i] = 2.0f * x + y;
  }
}
