// Global atomics that meet on 4096 words.
// launch: --kernel atomic_bins4096 --grid 1024 --block 256 --arg out=zeros:4096

extern "C" __global__ void atomic_bins4096(int* out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&out[(i * 2654435761u >> 12) % 4096], i);
}
