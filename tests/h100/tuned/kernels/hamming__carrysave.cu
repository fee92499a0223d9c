// For 65536 descriptors of 256 bits, the closest of 192 by Hamming distance.
// From shared memory, with a carry-save adder that spares one population count in four.
// launch: --kernel hamming_carrysave --grid 512 --block 128 --arg queries=random:131072 --arg known=random:384 --arg match=zeros:65536 --arg count=192

__device__ __forceinline__ int distance(uint4 a, uint4 b) {
  unsigned x = a.x ^ b.x, y = a.y ^ b.y, z = a.z ^ b.z;
  return __popc(x ^ y ^ z) + 2 * __popc((x & y) | (z & (x ^ y))) + __popc(a.w ^ b.w);
}

extern "C" __global__ void hamming_carrysave(
    const uint4* __restrict__ queries, const uint4* __restrict__ known, int* __restrict__ match, int count) {
  __shared__ uint4 tile[384];
  int i = blockIdx.x * 128 + threadIdx.x;
  for (int j = threadIdx.x; j < 2 * count; j += 128) tile[j] = known[j];
  uint4 low = queries[2 * i], high = queries[2 * i + 1];
  __syncthreads();
  int best = 257 << 16;
#pragma unroll 4
  for (int j = 0; j < count; j++) {
    int bits = distance(low, tile[2 * j]) + distance(high, tile[2 * j + 1]);
    best = min(best, bits << 16 | j);
  }
  match[i] = best;
}
