// Writes random pieces of 512 bytes in 256 MB.
// launch: --kernel random_pieces --grid 32768 --block 256 --arg table=zeros:16777216

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6du;
  x = (x ^ x >> 12) * 0x297a2d39u;
  return x ^ x >> 15;
}

extern "C" __global__ void random_pieces(float4* table) {
  unsigned i = blockIdx.x * 256 + threadIdx.x;
  unsigned at = __umulhi(scramble(i / 32), 524288) * 32 + i % 32;
  table[at] = make_float4(i, 0, 0, 0);
}
