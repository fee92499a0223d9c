// A times its transpose, for 32 columns, from global memory.
// launch: --kernel gram_direct --grid 32,32 --block 32,32 --arg in=iota:32768 --arg out=zeros:1048576

extern "C" __global__ void gram_direct(const float* in, float* out) {
  int row = blockIdx.y * 32 + threadIdx.y, col = blockIdx.x * 32 + threadIdx.x;
  float sum = 0.0f;
#pragma unroll 8
  for (int k = 0; k < 32; k++) {
    float a = in[row * 32 + k];
    float b = in[col * 32 + k];
    sum += a * b;
  }
  out[row * 1024 + col] = sum;
}
