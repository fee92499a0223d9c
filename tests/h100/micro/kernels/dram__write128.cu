// Writes 128 MB in 16-byte pieces.
// launch: --kernel dram_write128 --grid 8192 --block 256 --arg out=zeros:8388608

extern "C" __global__ void dram_write128(float4* out) {
#pragma unroll
  for (int k = 0; k < 4; k++) out[blockIdx.x * 1024 + k * 256 + threadIdx.x] = make_float4(1, 2, 3, 4);
}
