// A 9-point window read straight from global memory.
// launch: --kernel window_direct --grid 16384 --block 256 --arg in=iota:4194312 --arg out=zeros:4194304

extern "C" __global__ void window_direct(const float* in, float* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float sum = 0.0f;
#pragma unroll
  for (int k = 0; k < 9; k++) {
    float v = in[i + k];
    sum += v * (float)(k + 1);
  }
  out[i] = sum;
}
