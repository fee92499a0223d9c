// Arithmetic that fills the schedulers, in eight waves of blocks.
// launch: --kernel fair_waves --grid 8448 --block 256 --arg out=zeros:2162688

extern "C" __global__ void fair_waves(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i;
#pragma unroll 32
  for (int k = 0; k < 256; k++) v = v * 0.99f + 1.0f;
  out[i] = v;
}
