// Reads random pieces of 128 bytes in 24 MB.
// launch: --kernel random_pieces --grid 65536 --block 256 --arg table=zeros:1572864

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6du;
  x = (x ^ x >> 12) * 0x297a2d39u;
  return x ^ x >> 15;
}

extern "C" __global__ void random_pieces(float4* table) {
  unsigned i = blockIdx.x * 256 + threadIdx.x;
  unsigned at = __umulhi(scramble(i / 8), 196608) * 8 + i % 8;
  float4 v = table[at];
  if (v.x + v.y + v.z + v.w != 0) table[0] = v;
}
