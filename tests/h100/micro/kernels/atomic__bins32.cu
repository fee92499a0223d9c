// Global atomics that meet on 32 words of one line.
// launch: --kernel atomic_bins32 --grid 1024 --block 256 --arg out=zeros:32

extern "C" __global__ void atomic_bins32(int* out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&out[(i * 40503u >> 5) % 32], i);
}
