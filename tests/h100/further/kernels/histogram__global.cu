// 256 bins, counted with global atomics.
// launch: --kernel histogram_global --grid 1024 --block 256 --arg in=iota:262144 --arg bins=zeros:256

__device__ unsigned mix(unsigned x) {
  x *= 0x9e3779b1u;
  x ^= x >> 15;
  x *= 0x85ebca77u;
  return x ^ (x >> 13);
}

extern "C" __global__ void histogram_global(const unsigned* in, int* bins) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&bins[mix(in[i]) & 255], 1);
}
