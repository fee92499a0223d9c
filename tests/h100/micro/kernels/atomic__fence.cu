// A store and a device fence, over and over, in one warp.
// launch: --kernel atomic_fence --grid 1 --block 32 --arg out=zeros:4096

extern "C" __global__ void atomic_fence(int* out) {
#pragma unroll 8
  for (int k = 0; k < 64; k++) {
    out[k * 32 + threadIdx.x] = k;
    __threadfence();
  }
}
