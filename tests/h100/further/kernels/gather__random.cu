// A gather from a table of 16 MB.
// launch: --kernel gather_random --grid 8192 --block 256 --arg index=iota:2097152 --arg table=fill:4194304:1 --arg out=zeros:2097152

__device__ unsigned mix(unsigned x) {
  x *= 0x9e3779b1u;
  x ^= x >> 15;
  x *= 0x85ebca77u;
  return x ^ (x >> 13);
}

extern "C" __global__ void gather_random(const int* index, const float* table, float* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = index[i];
  float v = table[mix(j) & 4194303];
  out[i] = v;
}
