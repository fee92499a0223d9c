// Global atomic additions to an address that the compiler knows to be uniform.
// launch: --kernel atomic_uniform --grid 1056 --block 256 --arg out=zeros:1

extern "C" __global__ void atomic_uniform(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(out, i);
}
