// Encrypts 16 MB with ChaCha20.
// Four lanes hold the columns of a block, and turn its rows with shuffles.
// launch: --kernel chacha_lanes --grid 4096 --block 256 --arg seed=random:16 --arg in=iota:4194304 --arg out=zeros:4194304

__device__ __forceinline__ void quarter(unsigned& a, unsigned& b, unsigned& c, unsigned& d) {
  a += b;
  d = __funnelshift_l(d ^ a, d ^ a, 16);
  c += d;
  b = __funnelshift_l(b ^ c, b ^ c, 12);
  a += b;
  d = __funnelshift_l(d ^ a, d ^ a, 8);
  c += d;
  b = __funnelshift_l(b ^ c, b ^ c, 7);
}

extern "C" __global__ void chacha_lanes(
    const unsigned* __restrict__ seed, const unsigned* __restrict__ in, unsigned* __restrict__ out) {
  unsigned block = (blockIdx.x * blockDim.x + threadIdx.x) / 4, lane = threadIdx.x % 4;
  unsigned start[4], x[4];
  for (int r = 0; r < 4; r++) x[r] = start[r] = r == 3 && lane == 0 ? block : seed[4 * r + lane];
#pragma unroll 2
  for (int round = 0; round < 10; round++) {
    quarter(x[0], x[1], x[2], x[3]);
    for (int r = 1; r < 4; r++) x[r] = __shfl_sync(0xffffffff, x[r], (lane + r) % 4, 4);
    quarter(x[0], x[1], x[2], x[3]);
    for (int r = 1; r < 4; r++) x[r] = __shfl_sync(0xffffffff, x[r], (lane + 4 - r) % 4, 4);
  }
  for (int r = 0; r < 4; r++) out[block * 16 + 4 * r + lane] = in[block * 16 + 4 * r + lane] ^ (x[r] + start[r]);
}
