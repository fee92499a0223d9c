// For 65536 descriptors of 256 bits, the closest of 192 by Hamming distance.
// The query is in registers and the candidates are in shared memory.
// launch: --kernel hamming_shared --grid 512 --block 128 --arg queries=random:131072 --arg known=random:384 --arg match=zeros:65536 --arg count=192

__device__ __forceinline__ int distance(uint4 a, uint4 b) {
  return __popc(a.x ^ b.x) + __popc(a.y ^ b.y) + __popc(a.z ^ b.z) + __popc(a.w ^ b.w);
}

extern "C" __global__ void hamming_shared(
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
