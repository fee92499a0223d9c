// Writes one word of each line of 128 MB.
// launch: --kernel dram_sparse_write --grid 4096 --block 256 --arg out=zeros:33554432

extern "C" __global__ void dram_sparse_write(float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i * 32] = 1.0f;
}
