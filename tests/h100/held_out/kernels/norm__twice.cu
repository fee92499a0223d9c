// Each warp normalises a row of 512 floats, which it reads twice.
// launch: --kernel norm_twice --grid 1024 --block 256 --arg in=iota:4194304 --arg out=zeros:4194304

extern "C" __global__ void norm_twice(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  int first = i / 32 * 512 + i % 32;
  float squares = 0.0f;
#pragma unroll 2
  for (int k = 0; k < 16; k++) {
    float v = in[first + k * 32];
    squares += v * v;
  }
#pragma unroll
  for (int s = 16; s > 0; s /= 2) {
    squares += __shfl_xor_sync(0xffffffffu, squares, s);
  }
  float scale = rsqrtf(squares + 1.0f);
#pragma unroll 2
  for (int k = 0; k < 16; k++) {
    float v = in[first + k * 32];
    out[first + k * 32] = v * scale;
  }
}
