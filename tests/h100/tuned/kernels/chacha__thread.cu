// Encrypts 16 MB with ChaCha20.
// A thread makes a block of 64 bytes and stores it word by word.
// launch: --kernel chacha_thread --grid 1024 --block 256 --arg seed=random:16 --arg in=iota:4194304 --arg out=zeros:4194304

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

extern "C" __global__ void chacha_thread(
    const unsigned* __restrict__ seed, const unsigned* __restrict__ in, unsigned* __restrict__ out) {
  unsigned block = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned start[16], x[16];
  for (int k = 0; k < 16; k++) x[k] = start[k] = k == 12 ? block : seed[k];
  for (int round = 0; round < 10; round++) {
    for (int k = 0; k < 4; k++) quarter(x[k], x[4 + k], x[8 + k], x[12 + k]);
    for (int k = 0; k < 4; k++) quarter(x[k], x[4 + (k + 1) % 4], x[8 + (k + 2) % 4], x[12 + (k + 3) % 4]);
  }
  for (int k = 0; k < 16; k++) out[block * 16 + k] = in[block * 16 + k] ^ (x[k] + start[k]);
}
