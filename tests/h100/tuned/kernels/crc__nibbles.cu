// The CRC-32 of each of 131072 records of 128 bytes.
// Four bits at a time, with a table that the lanes hold and read by shuffles.
// launch: --kernel crc_nibbles --grid 512 --block 256 --arg records=random:1048576 --arg out=zeros:131072 --arg pieces=8

__device__ __forceinline__ unsigned shift_byte(unsigned crc) {
#pragma unroll
  for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
  return crc;
}

extern "C" __global__ void crc_nibbles(const uint4* __restrict__ records, unsigned* __restrict__ out, int pieces) {
  unsigned entry = shift_byte(threadIdx.x % 16 << 4);
  int record = blockIdx.x * 256 + threadIdx.x;
  unsigned crc = ~0u;
  for (int p = 0; p < pieces; p++) {
    uint4 piece = records[record * pieces + p];
    unsigned words[4] = {piece.x, piece.y, piece.z, piece.w};
#pragma unroll
    for (int w = 0; w < 4; w++) {
      crc ^= words[w];
      for (int n = 0; n < 8; n++) crc = crc >> 4 ^ __shfl_sync(0xffffffff, entry, crc & 15);
    }
  }
  out[record] = ~crc;
}
