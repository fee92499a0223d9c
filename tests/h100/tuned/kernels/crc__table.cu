// The CRC-32 of each of 131072 records of 128 bytes.
// Byte by byte, with one table in shared memory.
// launch: --kernel crc_table --grid 512 --block 256 --arg records=random:1048576 --arg out=zeros:131072 --arg pieces=8

__device__ __forceinline__ unsigned shift_byte(unsigned crc) {
#pragma unroll
  for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
  return crc;
}

extern "C" __global__ void crc_table(const uint4* __restrict__ records, unsigned* __restrict__ out, int pieces) {
  __shared__ unsigned table[256];
  table[threadIdx.x] = shift_byte(threadIdx.x);
  __syncthreads();
  int record = blockIdx.x * 256 + threadIdx.x;
  unsigned crc = ~0u;
  for (int p = 0; p < pieces; p++) {
    uint4 piece = records[record * pieces + p];
    unsigned words[4] = {piece.x, piece.y, piece.z, piece.w};
#pragma unroll
    for (int w = 0; w < 4; w++) {
      crc ^= words[w];
      for (int b = 0; b < 4; b++) crc = crc >> 8 ^ table[crc & 255];
    }
  }
  out[record] = ~crc;
}
