// Mismatches against a pattern of 48, with text and pattern in shared memory.
// launch: --kernel match_staged --grid 4096 --block 256 --arg text=iota:1048624 --arg pattern=iota:48 --arg out=zeros:1048576

extern "C" __global__ void match_staged(const int* text, const int* pattern, int* out) {
  __shared__ int piece[304];
  __shared__ int word[48];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + threadIdx.x;
  int mine = text[i];
  piece[t] = mine;
  if (t < 48) {
    int more = text[i + 256];
    int wanted = pattern[t];
    piece[t + 256] = more;
    word[t] = wanted;
  }
  __syncthreads();
  int misses = 0;
#pragma unroll 4
  for (int k = 0; k < 48; k++) {
    int letter = piece[t + k];
    int wanted = word[k];
    misses += letter != wanted;
  }
  out[i] = misses;
}
