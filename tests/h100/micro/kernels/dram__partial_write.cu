// Writes every second word of 16 MB.
// launch: --kernel dram_partial_write --grid 2048 --block 256 --arg out=zeros:4194304

extern "C" __global__ void dram_partial_write(float* out) {
#pragma unroll
  for (int k = 0; k < 4; k++) out[(blockIdx.x * 1024 + k * 256 + threadIdx.x) * 2] = 1.0f;
}
