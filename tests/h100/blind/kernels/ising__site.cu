// A Metropolis update of one colour of a 4096x3072 Ising lattice. A spin is the low bit of a byte.
// One site, one random draw and one exponential for each thread.
// launch: --kernel ising_site --grid 16,1536 --block 128,2 --arg spins=random:6291456 --arg others=random:6291456 --arg width=2048 --arg height=3072 --arg beta=0.44 --arg seed=2024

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

extern "C" __global__ void ising_site(
    unsigned char* __restrict__ spins, const unsigned char* __restrict__ others, int width, int height, float beta,
    unsigned seed) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int up = y > 0 ? y - 1 : height - 1, down = y + 1 < height ? y + 1 : 0;
  int side = y & 1 ? (x + 1 < width ? x + 1 : 0) : (x > 0 ? x - 1 : width - 1);
  int site = y * width + x;
  int ones = (others[up * width + x] & 1) + (others[down * width + x] & 1) + (others[site] & 1) +
             (others[y * width + side] & 1);
  int spin = spins[site] & 1;
  float cost = 2.0f * (2 * spin - 1) * (2 * ones - 4);
  if (philox(site, seed).x * 0x1p-32f < expf(-beta * cost)) spins[site] = spin ^ 1;
}
