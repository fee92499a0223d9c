// A loop of one multiply-add in one warp.
// launch: --kernel branch_loop --grid 132 --block 32 --arg out=zeros:4224 --arg n=1024

extern "C" __global__ void branch_loop(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i;
#pragma unroll 1
  for (int k = 0; k < n; k++) {
    v = v * 0.99f + 1.0f;
  }
  out[i] = v;
}
