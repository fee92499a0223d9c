// Encodes 12 MB as Base64.
// Each thread turns three bytes into four, with the alphabet in shared memory.
// launch: --kernel base64_bytes --grid 16384 --block 256 --arg in=fill:12582912:77,97,110,200,13,250,31,142 --arg out=zeros:16777216 --arg triples=4194304

__device__ const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

extern "C" __global__ void base64_bytes(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int triples) {
  __shared__ unsigned char alphabet[64];
  if (threadIdx.x < 64) alphabet[threadIdx.x] = ALPHABET[threadIdx.x];
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= triples) return;
  unsigned bits = in[3 * i] << 16 | in[3 * i + 1] << 8 | in[3 * i + 2];
  for (int k = 0; k < 4; k++) out[4 * i + k] = alphabet[bits >> (18 - 6 * k) & 63];
}
