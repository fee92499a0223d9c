// The last thread to arrive sums the block's values, and one warp drops out after the first phase.
// launch: --grid 1 --block 64
// expect: clean
#include <cassert>
#include <cuda/barrier>

struct Sum {
  const int* values;
  int* total;
  __device__ void operator()() {
    *total = 0;
    for (int i = 0; i < 64; ++i) *total += values[i];
  }
};

__global__ void phases() {
  __shared__ int values[64], total;
  __shared__ cuda::barrier<cuda::thread_scope_block, Sum> summed;
  __shared__ cuda::std::barrier<> read;
  if (threadIdx.x == 0) {
    init(&summed, 64, Sum{values, &total});
    init(&read, 64);
  }
  __syncthreads();

  values[threadIdx.x] = 1;
  summed.arrive_and_wait();
  assert(total == 64);
  read.arrive_and_wait();
  if (threadIdx.x >= 32) {
    summed.arrive_and_drop();
    return;
  }
  for (int phase = 2; phase < 4; ++phase) {
    values[threadIdx.x] = phase;
    summed.arrive_and_wait();
    assert(total == 32 * phase + 32);
  }
}
