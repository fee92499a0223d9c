// Copies 128 MB in 16-byte pieces.
// launch: --kernel dram_copy --grid 32768 --block 256 --arg in=zeros:8388608 --arg out=zeros:8388608

extern "C" __global__ void dram_copy(const float4* in, float4* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}
