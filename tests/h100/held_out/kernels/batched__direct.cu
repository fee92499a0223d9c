// Many products of 8x8 matrices, from global memory.
// launch: --kernel batched_direct --grid 8192 --block 256 --arg a=fill:2097152:1 --arg b=iota:2097152 --arg out=zeros:2097152

extern "C" __global__ void batched_direct(const float* a, const float* b, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  int base = i / 64 * 64, row = i % 64 / 8, col = i % 8;
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 8; k++) {
    float x = a[base + row * 8 + k];
    float y = b[base + k * 8 + col];
    sum += x * y;
  }
  out[i] = sum;
}
