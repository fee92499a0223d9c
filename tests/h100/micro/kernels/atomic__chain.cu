// Dependent global atomics in one warp.
// launch: --kernel atomic_chain --grid 1 --block 32 --arg out=zeros:64

extern "C" __global__ void atomic_chain(int* out) {
  int v = 0;
#pragma unroll 8
  for (int k = 0; k < 128; k++) {
    v = atomicAdd(&out[threadIdx.x], v);
  }
  out[32 + threadIdx.x] = v;
}
