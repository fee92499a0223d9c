// Inserts 1M keys, a third of them repeats, into a table of 2M slots, with at most 32 probes each.
// One key for each thread, with linear probing.
// launch: --kernel hashinsert_linear --grid 4096 --block 256 --arg keys=random:1048576 --arg slots=zeros:2097152 --arg places=zeros:1048576 --arg mask=2097151 --arg n=1048576

__device__ __forceinline__ unsigned murmur(unsigned key) {
  key *= 0xcc9e2d51u;
  key = (key << 15 | key >> 17) * 0x1b873593u;
  key = (key << 13 | key >> 19) * 5 + 0xe6546b64u;
  key = (key ^ key >> 16) * 0x85ebca6bu;
  key = (key ^ key >> 13) * 0xc2b2ae35u;
  return key ^ key >> 16;
}

extern "C" __global__ void hashinsert_linear(
    const unsigned* __restrict__ keys, unsigned* slots, unsigned* __restrict__ places, unsigned mask, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned key = keys[i] + 1, slot = murmur(key) & mask;
  for (int probe = 0; probe < 32; probe++) {
    unsigned old = atomicCAS(&slots[slot], 0u, key);
    if (old == 0 || old == key) {
      places[i] = slot;
      return;
    }
    slot = (slot + 1) & mask;
  }
  places[i] = ~0u;
}
