// 131072 points of a Sobol sequence in 64 dimensions.
// A thread builds its first point, then jumps by a power of two with two exclusive ors.
// launch: --kernel sobol_strided --grid 16,64 --block 128 --arg initial=random:2048 --arg points=zeros:8388608 --arg n=131072

// The direction number of a bit: an odd integer, moved to the top of the word.
__device__ __forceinline__ unsigned direction(const unsigned* initial, int dimension, int bit) {
  return (initial[dimension * 32 + bit] | 1) << (31 - bit);
}

extern "C" __global__ void sobol_strided(const unsigned* __restrict__ initial, float* __restrict__ points, int n) {
  __shared__ unsigned v[32];
  int dimension = blockIdx.y;
  if (threadIdx.x < 32) v[threadIdx.x] = direction(initial, dimension, threadIdx.x);
  __syncthreads();
  unsigned first = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x, x = 0;
  for (unsigned gray = first ^ (first >> 1); gray; gray &= gray - 1) x ^= v[__ffs(gray) - 1];
  unsigned always = v[__ffs(stride) - 2];
  float* row = points + dimension * n;
  for (unsigned i = first; i < n; i += stride) {
    row[i] = x * 0x1p-32f;
    x ^= always ^ v[__ffs(~(i | (stride - 1))) - 1];
  }
}
