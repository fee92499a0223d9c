// Mismatches against a pattern of 48, from global memory.
// launch: --kernel match_direct --grid 4096 --block 256 --arg text=iota:1048624 --arg pattern=iota:48 --arg out=zeros:1048576

extern "C" __global__ void match_direct(const int* text, const int* pattern, int* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  int misses = 0;
#pragma unroll 4
  for (int k = 0; k < 48; k++) {
    int letter = text[i + k];
    int wanted = pattern[k];
    misses += letter != wanted;
  }
  out[i] = misses;
}
