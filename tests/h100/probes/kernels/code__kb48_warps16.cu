// 16 warps on each multiprocessor go 16 times through 48 KB of independent multiply-adds.
// launch: --kernel code --grid 264 --block 256 --arg out=zeros:67584 --arg passes=16 --arg factor=0.5

extern "C" __global__ void code(float* out, int passes, float factor) {
  float v[8];
#pragma unroll
  for (int j = 0; j < 8; j++) v[j] = threadIdx.x + j;
#pragma unroll 1
  for (int pass = 0; pass < passes; pass++) {
#pragma unroll
    for (int k = 0; k < 384; k++) {
#pragma unroll
      for (int j = 0; j < 8; j++) v[j] = fmaf(v[j], factor, 1.0f);
    }
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = v[0] + v[1] + v[2] + v[3] + v[4] + v[5] + v[6] + v[7];
}
