// Each warp normalises a row of 512 floats, which it keeps in registers.
// launch: --kernel norm_registers --grid 1024 --block 256 --arg in=iota:4194304 --arg out=zeros:4194304

extern "C" __global__ void norm_registers(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  int first = i / 32 * 512 + i % 32;
  float v[16];
  float squares = 0.0f;
#pragma unroll
  for (int k = 0; k < 16; k++) {
    v[k] = in[first + k * 32];
    squares += v[k] * v[k];
  }
#pragma unroll
  for (int s = 16; s > 0; s /= 2) {
    squares += __shfl_xor_sync(0xffffffffu, squares, s);
  }
  float scale = rsqrtf(squares + 1.0f);
#pragma unroll
  for (int k = 0; k < 16; k++) {
    out[first + k * 32] = v[k] * scale;
  }
}
