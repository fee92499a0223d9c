// A Metropolis update of one colour of a 4096x3072 Ising lattice. A spin is the low bit of a byte.
// Eight sites for each thread, summed in one word, with all of each draw used against integer thresholds.
// launch: --kernel ising_packed --grid 4,768 --block 64,4 --arg spins=random:6291456 --arg others=random:6291456 --arg width=2048 --arg height=3072 --arg beta=0.44 --arg seed=2024

__device__ __forceinline__ uint4 philox(unsigned counter, unsigned seed) {
  uint4 c = make_uint4(counter, 0, 0, 0);
  uint2 key = make_uint2(seed, 0);
#pragma unroll
  for (int round = 0; round < 10; round++) {
    c = make_uint4(__umulhi(0xCD9E8D57u, c.z) ^ c.y ^ key.x, 0xCD9E8D57u * c.z,
                   __umulhi(0xD2511F53u, c.x) ^ c.w ^ key.y, 0xD2511F53u * c.x);
    key.x += 0x9E3779B9u;
    key.y += 0xBB67AE85u;
  }
  return c;
}

constexpr unsigned long long LOW_BITS = 0x0101010101010101ull;

__device__ __forceinline__ unsigned long long eight(const unsigned char* sites) {
  return *reinterpret_cast<const unsigned long long*>(sites) & LOW_BITS;
}

extern "C" __global__ void ising_packed(
    unsigned char* __restrict__ spins, const unsigned char* __restrict__ others, int width, int height, float beta,
    unsigned seed) {
  int x = 8 * (blockIdx.x * blockDim.x + threadIdx.x), y = blockIdx.y * blockDim.y + threadIdx.y;
  int up = y > 0 ? y - 1 : height - 1, down = y + 1 < height ? y + 1 : 0, site = y * width + x;
  int edge = y & 1 ? (x + 8 < width ? x + 8 : 0) : (x > 0 ? x - 1 : width - 1);
  unsigned long long centre = eight(others + site), extra = others[y * width + edge] & 1;
  unsigned long long side = y & 1 ? centre >> 8 | extra << 56 : centre << 8 | extra;
  unsigned long long mine = eight(spins + site);
  unsigned long long opposed = (mine ^ centre) + (mine ^ side) + (mine ^ eight(others + up * width + x)) +
                               (mine ^ eight(others + down * width + x));
  unsigned if_none = __expf(-8.0f * beta) * 0x1p32f, if_one = __expf(-4.0f * beta) * 0x1p32f;
  uint4 a = philox(site, seed), b = philox(site + 4, seed);
  unsigned draws[8] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
#pragma unroll
  for (int k = 0; k < 8; k++) {
    unsigned count = opposed >> 8 * k & 7;
    if (count >= 2 || draws[k] < (count ? if_one : if_none)) mine ^= 1ull << 8 * k;
  }
  *reinterpret_cast<unsigned long long*>(spins + site) = mine;
}
