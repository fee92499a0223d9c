// Arithmetic that fills the schedulers, in one wave of blocks of 128.
// launch: --kernel fair_blocks128 --grid 2112 --block 128 --arg out=zeros:270336

extern "C" __global__ void fair_blocks128(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = i;
#pragma unroll 32
  for (int k = 0; k < 2048; k++) v = v * 0.99f + 1.0f;
  out[i] = v;
}
