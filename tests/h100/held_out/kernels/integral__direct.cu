// Running sums along the rows of 64x64 tiles, in global memory.
// launch: --kernel integral_direct --grid 32,24 --block 64 --arg in=iota:3145728 --arg out=zeros:3145728

extern "C" __global__ void integral_direct(const float* in, float* out) {
  int first = (blockIdx.y * 64 + threadIdx.x) * 2048 + blockIdx.x * 64;
  float sum = 0.0f;
#pragma unroll 4
  for (int c = 0; c < 64; c++) {
    float v = in[first + c];
    sum += v;
    out[first + c] = sum;
  }
}
