// One SHA-256 compression for each of 262144 blocks of 64 bytes.
// Short loops, with the schedule of 64 words in a private array.
// launch: --kernel sha256_rolled --grid 1024 --block 256 --arg in=iota:4194304 --arg out=zeros:2097152

__constant__ unsigned K[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};
__constant__ unsigned START[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

__device__ __forceinline__ unsigned rotr(unsigned x, int n) { return x >> n | x << (32 - n); }
__device__ __forceinline__ unsigned sigma0(unsigned x) { return rotr(x, 7) ^ rotr(x, 18) ^ x >> 3; }
__device__ __forceinline__ unsigned sigma1(unsigned x) { return rotr(x, 17) ^ rotr(x, 19) ^ x >> 10; }

__device__ __forceinline__ void mix(unsigned (&s)[8], unsigned word) {
  unsigned t1 = s[7] + (rotr(s[4], 6) ^ rotr(s[4], 11) ^ rotr(s[4], 25)) + ((s[4] & s[5]) ^ (~s[4] & s[6])) + word;
  unsigned t2 = (rotr(s[0], 2) ^ rotr(s[0], 13) ^ rotr(s[0], 22)) + ((s[0] & s[1]) ^ (s[0] & s[2]) ^ (s[1] & s[2]));
#pragma unroll
  for (int k = 7; k > 0; k--) s[k] = s[k - 1];
  s[4] += t1;
  s[0] = t1 + t2;
}

extern "C" __global__ void sha256_rolled(const unsigned* __restrict__ in, unsigned* __restrict__ out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned w[64], s[8];
  for (int t = 0; t < 16; t++) w[t] = __byte_perm(in[i * 16 + t], 0, 0x0123);
#pragma unroll 1
  for (int t = 16; t < 64; t++) w[t] = w[t - 16] + sigma0(w[t - 15]) + w[t - 7] + sigma1(w[t - 2]);
  for (int k = 0; k < 8; k++) s[k] = START[k];
#pragma unroll 1
  for (int t = 0; t < 64; t++) mix(s, K[t] + w[t]);
  for (int k = 0; k < 8; k++) out[i * 8 + k] = s[k] + START[k];
}
