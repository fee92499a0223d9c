// A chain of two SHA3-256 hashes for each of 67584 seeds of 32 bytes.
// A loop of one round.
// launch: --kernel keccak_looped --grid 528 --block 128 --arg seeds=iota:270336 --arg digests=zeros:270336 --arg count=67584

using u64 = unsigned long long;

__constant__ u64 ROUND_CONSTANTS[24] = {
    0x0000000000000001ull, 0x0000000000008082ull, 0x800000000000808aull, 0x8000000080008000ull,
    0x000000000000808bull, 0x0000000080000001ull, 0x8000000080008081ull, 0x8000000000008009ull,
    0x000000000000008aull, 0x0000000000000088ull, 0x0000000080008009ull, 0x000000008000000aull,
    0x000000008000808bull, 0x800000000000008bull, 0x8000000000008089ull, 0x8000000000008003ull,
    0x8000000000008002ull, 0x8000000000000080ull, 0x000000000000800aull, 0x800000008000000aull,
    0x8000000080008081ull, 0x8000000000008080ull, 0x0000000080000001ull, 0x8000000080008008ull};

__device__ __forceinline__ u64 rotl(u64 x, int n) { return n == 0 ? x : x << n | x >> (64 - n); }

__device__ __forceinline__ void keccak_round(u64 (&a)[25], u64 constant) {
  const int turns[25] = {0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14};
  u64 parity[5], b[25];
#pragma unroll
  for (int x = 0; x < 5; x++) parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
#pragma unroll
  for (int i = 0; i < 25; i++) {
    int x = i % 5, y = i / 5;
    b[y + 5 * ((2 * x + 3 * y) % 5)] = rotl(a[i] ^ parity[(x + 4) % 5] ^ rotl(parity[(x + 1) % 5], 1), turns[i]);
  }
#pragma unroll
  for (int i = 0; i < 25; i++) a[i] = b[i] ^ (~b[i / 5 * 5 + (i + 1) % 5] & b[i / 5 * 5 + (i + 2) % 5]);
  a[0] ^= constant;
}

extern "C" __global__ void __launch_bounds__(128) keccak_looped(
    const unsigned long long* __restrict__ seeds, unsigned long long* __restrict__ digests, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  u64 a[25];
  for (int k = 0; k < 4; k++) a[k] = seeds[k * count + i];
#pragma unroll 1
  for (int link = 0; link < 2; link++) {
#pragma unroll
    for (int k = 4; k < 25; k++) a[k] = k == 4 ? 6 : k == 16 ? 1ull << 63 : 0;
#pragma unroll 1
    for (int round = 0; round < 24; round++) keccak_round(a, ROUND_CONSTANTS[round]);
  }
  for (int k = 0; k < 4; k++) digests[k * count + i] = a[k];
}
