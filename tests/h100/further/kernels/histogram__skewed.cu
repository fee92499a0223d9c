// Shared bins, of which four take all values.
// launch: --kernel histogram_skewed --grid 1024 --block 256 --arg in=iota:4194304 --arg bins=zeros:256

__device__ unsigned mix(unsigned x) {
  x *= 0x9e3779b1u;
  x ^= x >> 15;
  x *= 0x85ebca77u;
  return x ^ (x >> 13);
}

extern "C" __global__ void histogram_skewed(const unsigned* in, int* bins) {
  __shared__ int mine[256];
  int t = threadIdx.x;
  mine[t] = 0;
  __syncthreads();
  for (int k = 0; k < 16; k++) {
    unsigned v = in[blockIdx.x * 4096 + k * 256 + t];
    atomicAdd(&mine[mix(v) & 3], 1);
  }
  __syncthreads();
  atomicAdd(&bins[t], mine[t]);
}
