// Encodes 12 MB as Base64.
// Each thread turns three words into four, and computes the letters.
// launch: --kernel base64_vectors --grid 4096 --block 256 --arg in=fill:12582912:77,97,110,200,13,250,31,142 --arg out=zeros:16777216 --arg triples=4194304

__device__ __forceinline__ unsigned letter(unsigned v) {
  int offset = 'A';
  if (v >= 26) offset = 'a' - 26;
  if (v >= 52) offset = '0' - 52;
  if (v == 62) offset = '+' - 62;
  if (v == 63) offset = '/' - 63;
  return v + offset;
}

__device__ __forceinline__ unsigned encode(unsigned bits) {
  return letter(bits >> 18 & 63) | letter(bits >> 12 & 63) << 8 | letter(bits >> 6 & 63) << 16 | letter(bits & 63) << 24;
}

extern "C" __global__ void base64_vectors(
    const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int triples) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (4 * i >= triples) return;
  const unsigned* words = reinterpret_cast<const unsigned*>(in) + 3 * i;
  unsigned a = words[0], b = words[1], c = words[2];
  reinterpret_cast<uint4*>(out)[i] = make_uint4(encode(__byte_perm(a, b, 0x012)), encode(__byte_perm(a, b, 0x345)),
                                                encode(__byte_perm(b, c, 0x234)), encode(__byte_perm(b, c, 0x567)));
}
