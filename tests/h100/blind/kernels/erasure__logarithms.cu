// Reed-Solomon erasure coding for storage: 4 parity shards from 10 data shards of 2 MB, over GF(256).
// A byte of each shard at a time, multiplied through tables of logarithms in shared memory.
// launch: --kernel erasure_logarithms --grid 1024 --block 256 --arg data=random:20971520 --arg matrix=fill:40:221,152,173,157,93,150,61,170,142,244,152,221,157,173,150,93,170,61,244,142,61,170,93,150,173,157,221,152,71,167,170,61,150,93,157,173,152,221,167,71 --arg parity=zeros:8388608 --arg length=2097152

constexpr int DATA = 10, PARITY = 4;

struct Field {
  unsigned char logarithm[256] = {}, power[512] = {};
  constexpr Field() {
    for (int i = 0, x = 1; i < 255; i++, x = x << 1 ^ (x & 0x80 ? 0x11D : 0)) {
      logarithm[x] = i;
      power[i] = power[i + 255] = x;
    }
  }
};
__device__ const Field field;

extern "C" __global__ void erasure_logarithms(
    const unsigned char* __restrict__ data, const unsigned char* __restrict__ matrix,
    unsigned char* __restrict__ parity, int length) {
  __shared__ unsigned char logarithm[256], power[512], factors[PARITY * DATA];
  for (int k = threadIdx.x; k < 256; k += blockDim.x) logarithm[k] = field.logarithm[k];
  for (int k = threadIdx.x; k < 512; k += blockDim.x) power[k] = field.power[k];
  if (threadIdx.x < PARITY * DATA) factors[threadIdx.x] = field.logarithm[matrix[threadIdx.x]];
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x) {
    unsigned char sums[PARITY] = {};
    for (int d = 0; d < DATA; d++) {
      int value = data[d * length + i];
      if (value == 0) continue;
      for (int p = 0; p < PARITY; p++) sums[p] ^= power[logarithm[value] + factors[p * DATA + d]];
    }
    for (int p = 0; p < PARITY; p++) parity[p * length + i] = sums[p];
  }
}
