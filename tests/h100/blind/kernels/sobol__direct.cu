// 131072 points of a Sobol sequence in 64 dimensions.
// Each thread builds one coordinate from the bits of its index.
// launch: --kernel sobol_direct --grid 512,64 --block 256 --arg initial=random:2048 --arg points=zeros:8388608 --arg n=131072

// The direction number of a bit: an odd integer, moved to the top of the word.
__device__ __forceinline__ unsigned direction(const unsigned* initial, int dimension, int bit) {
  return (initial[dimension * 32 + bit] | 1) << (31 - bit);
}

extern "C" __global__ void sobol_direct(const unsigned* __restrict__ initial, float* __restrict__ points, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, dimension = blockIdx.y;
  if (i >= n) return;
  unsigned x = 0;
  for (unsigned gray = i ^ (i >> 1); gray; gray &= gray - 1) x ^= direction(initial, dimension, __ffs(gray) - 1);
  points[dimension * n + i] = x * 0x1p-32f;
}
