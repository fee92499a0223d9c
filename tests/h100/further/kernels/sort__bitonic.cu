// Bitonic sort of 512 keys in shared memory.
// launch: --kernel sort_bitonic --grid 2048 --block 256 --arg in=iota:1048576 --arg out=zeros:1048576

__device__ unsigned mix(unsigned x) {
  x *= 0x9e3779b1u;
  x ^= x >> 15;
  x *= 0x85ebca77u;
  return x ^ (x >> 13);
}

extern "C" __global__ void sort_bitonic(const unsigned* in, unsigned* out) {
  __shared__ unsigned s[512];
  int t = threadIdx.x, base = blockIdx.x * 512;
  s[t] = mix(in[base + t]);
  s[t + 256] = mix(in[base + t + 256]);
  for (int size = 2; size <= 512; size *= 2) {
    for (int d = size / 2; d > 0; d /= 2) {
      __syncthreads();
      int j = 2 * t - (t & (d - 1));
      unsigned a = s[j], b = s[j + d];
      if ((a > b) == ((j & size) == 0)) {
        s[j] = b;
        s[j + d] = a;
      }
    }
  }
  __syncthreads();
  out[base + t] = s[t];
  out[base + t + 256] = s[t + 256];
}
