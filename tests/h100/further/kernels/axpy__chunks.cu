// y += 2x: each thread takes a chunk of its own.
// launch: --kernel axpy_chunks --grid 1056 --block 256 --arg in=iota:4325376 --arg out=zeros:4325376

extern "C" __global__ void axpy_chunks(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
#pragma unroll 1
  for (int k = 0; k < 16; k++) {
    float x = in[i * 16 + k];
    float y = out[i * 16 + k];
    out[i * 16 + k] = 2.0f * x + y;
  }
}
