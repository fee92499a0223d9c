// 64 steps of a three-point rule on 256 rings of 4096 words, a block for each ring.
// launch: --kernel clusterring_reference --grid 256 --block 1024 --arg in=random:1048576 --arg out=zeros:1048576 --arg steps=64

constexpr int THREADS = 1024 / 1, PART = 4 * THREADS;

extern "C" __global__ void clusterring_reference(const unsigned* __restrict__ in, unsigned* __restrict__ out, int steps) {
  __shared__ unsigned cells[2][PART];
  const unsigned *before = cells[0], *after = cells[0];
#pragma unroll
  for (int j = 0; j < 4; j++) cells[0][threadIdx.x + j * THREADS] = in[blockIdx.x * PART + threadIdx.x + j * THREADS];
  __syncthreads();
#pragma unroll 1
  for (int step = 0; step < steps; step++) {
    int now = step % 2;
#pragma unroll
    for (int j = 0; j < 4; j++) {
      int i = threadIdx.x + j * THREADS;
      unsigned left = i == 0 ? before[now * PART + PART - 1] : cells[now][i - 1];
      unsigned right = i == PART - 1 ? after[now * PART] : cells[now][i + 1];
      cells[now ^ 1][i] = left + 3 * cells[now][i] + (right >> 1);
    }
    __syncthreads();
  }
#pragma unroll
  for (int j = 0; j < 4; j++) out[blockIdx.x * PART + threadIdx.x + j * THREADS] = cells[steps % 2][threadIdx.x + j * THREADS];
}
// small: --kernel clusterring_reference --grid 1 --block 1024 --arg in=random:4096 --arg out=zeros:4096 --arg steps=3
