// Reads random pieces of 32 bytes in 16 MB.
// launch: --kernel random_pieces --grid 32768 --block 256 --arg table=zeros:1048576

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6du;
  x = (x ^ x >> 12) * 0x297a2d39u;
  return x ^ x >> 15;
}

extern "C" __global__ void random_pieces(float4* table) {
  unsigned i = blockIdx.x * 256 + threadIdx.x;
  unsigned at = __umulhi(scramble(i / 2), 524288) * 2 + i % 2;
  float4 v = table[at];
  if (v.x + v.y + v.z + v.w != 0) table[0] = v;
}
