// For 65536 descriptors of 256 bits, the closest of 192 by Hamming distance.
// 64-bit words, read from global memory.
// launch: --kernel hamming_global --grid 512 --block 128 --arg queries=random:262144 --arg known=random:768 --arg match=zeros:65536 --arg count=192 --arg words=4

extern "C" __global__ void hamming_global(
    const unsigned long long* queries, const unsigned long long* known, int* match, int count, int words) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int best = 257, where = 0;
  for (int j = 0; j < count; j++) {
    int distance = 0;
    for (int w = 0; w < words; w++) distance += __popcll(queries[i * words + w] ^ known[j * words + w]);
    if (distance < best) {
      best = distance;
      where = j;
    }
  }
  match[i] = best << 16 | where;
}
