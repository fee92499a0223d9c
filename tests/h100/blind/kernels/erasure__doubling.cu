// Reed-Solomon erasure coding for storage: 4 parity shards from 10 data shards of 2 MB, over GF(256).
// Sixteen bytes for each thread, doubled four to a word and added under masks made from the matrix.
// launch: --kernel erasure_doubling --grid 1024 --block 128 --arg data=random:20971520 --arg matrix=fill:40:221,152,173,157,93,150,61,170,142,244,152,221,157,173,150,93,170,61,244,142,61,170,93,150,173,157,221,152,71,167,170,61,150,93,157,173,152,221,167,71 --arg parity=zeros:8388608 --arg length=2097152

constexpr int DATA = 10, PARITY = 4;

__device__ __forceinline__ unsigned twice(unsigned bytes) {
  return (bytes << 1 & 0xFEFEFEFEu) ^ (bytes >> 7 & 0x01010101u) * 0x1D;
}

__device__ __forceinline__ void add(uint4& sum, uint4 v, unsigned mask) {
  sum = make_uint4(sum.x ^ (v.x & mask), sum.y ^ (v.y & mask), sum.z ^ (v.z & mask), sum.w ^ (v.w & mask));
}

extern "C" __global__ void erasure_doubling(
    const unsigned char* __restrict__ data, const unsigned char* __restrict__ matrix,
    unsigned char* __restrict__ parity, int length) {
  __shared__ uint4 masks[DATA][8];
  if (threadIdx.x < DATA * 8) {
    int d = threadIdx.x / 8, bit = threadIdx.x % 8;
    auto mask = [&](int p) { return matrix[p * DATA + d] >> bit & 1 ? ~0u : 0u; };
    masks[d][bit] = make_uint4(mask(0), mask(1), mask(2), mask(3));
  }
  __syncthreads();
  int i = 16 * (blockIdx.x * blockDim.x + threadIdx.x);
  uint4 sums[PARITY] = {};
#pragma unroll 2
  for (int d = 0; d < DATA; d++) {
    uint4 v = *reinterpret_cast<const uint4*>(data + d * length + i);
#pragma unroll
    for (int bit = 0; bit < 8; bit++) {
      uint4 mask = masks[d][bit];
      add(sums[0], v, mask.x);
      add(sums[1], v, mask.y);
      add(sums[2], v, mask.z);
      add(sums[3], v, mask.w);
      v = make_uint4(twice(v.x), twice(v.y), twice(v.z), twice(v.w));
    }
  }
  for (int p = 0; p < PARITY; p++) *reinterpret_cast<uint4*>(parity + p * length + i) = sums[p];
}
