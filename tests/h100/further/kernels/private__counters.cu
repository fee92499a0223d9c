// Sixteen counters for each thread, indexed at run time.
// launch: --kernel private_counters --grid 1024 --block 256 --arg in=iota:262144 --arg out=zeros:262144

__device__ unsigned mix(unsigned x) {
  x *= 0x9e3779b1u;
  x ^= x >> 15;
  x *= 0x85ebca77u;
  return x ^ (x >> 13);
}

extern "C" __global__ void private_counters(const unsigned* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int counts[16] = {};
  unsigned v = in[i];
#pragma unroll 1
  for (int k = 0; k < 16; k++) {
    v = mix(v + k);
    counts[v & 15]++;
  }
  out[i] = counts[v >> 28];
}
