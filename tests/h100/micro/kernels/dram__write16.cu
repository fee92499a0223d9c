// Writes 16 MB in 16-byte pieces.
// launch: --kernel dram_write16 --grid 1024 --block 256 --arg out=zeros:1048576

extern "C" __global__ void dram_write16(float4* out) {
#pragma unroll
  for (int k = 0; k < 4; k++) out[blockIdx.x * 1024 + k * 256 + threadIdx.x] = make_float4(1, 2, 3, 4);
}
