// Reads one word of each line of 128 MB.
// launch: --kernel dram_sparse_read --grid 4096 --block 256 --arg in=zeros:33554432 --arg out=zeros:1

extern "C" __global__ void dram_sparse_read(const float* in, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = in[i * 32];
  if (v != 0.0f) out[0] = v;
}
