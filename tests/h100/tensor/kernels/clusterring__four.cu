// 64 steps of a three-point rule on 256 rings of 4096 words, a cluster of four blocks for each ring, which read their neighbours' shared memory.
// launch: --kernel clusterring_four --grid 1024 --block 256 --arg in=random:1048576 --arg out=zeros:1048576 --arg steps=64

#include <cooperative_groups.h>

constexpr int THREADS = 1024 / 4, PART = 4 * THREADS;

extern "C" __global__ void __cluster_dims__(4) clusterring_four(const unsigned* __restrict__ in, unsigned* __restrict__ out, int steps) {
  __shared__ unsigned cells[2][PART];
  auto cluster = cooperative_groups::this_cluster();
  const unsigned* before = cluster.map_shared_rank(cells[0], (cluster.block_rank() + 3) % 4);
  const unsigned* after = cluster.map_shared_rank(cells[0], (cluster.block_rank() + 1) % 4);
#pragma unroll
  for (int j = 0; j < 4; j++) cells[0][threadIdx.x + j * THREADS] = in[blockIdx.x * PART + threadIdx.x + j * THREADS];
  cluster.sync();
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
    cluster.sync();
  }
#pragma unroll
  for (int j = 0; j < 4; j++) out[blockIdx.x * PART + threadIdx.x + j * THREADS] = cells[steps % 2][threadIdx.x + j * THREADS];
}
// small: --kernel clusterring_four --grid 4 --block 256 --arg in=random:4096 --arg out=zeros:4096 --arg steps=3
