// Global atomics that meet on eight whole lines.
// launch: --kernel atomic_eight_lines --grid 1024 --block 256 --arg out=zeros:256

extern "C" __global__ void atomic_eight_lines(int* out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&out[i % 256], i);
}
