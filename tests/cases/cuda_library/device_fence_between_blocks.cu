// The block that takes the last ticket reads what the others wrote, with fences at the device's scope.
// launch: --grid 4 --block 1 --arg parts=zeros:4 --arg total=zeros:1
// expect: clean
#include <cassert>
#include <cuda/atomic>

__device__ cuda::atomic<unsigned, cuda::thread_scope_device> tickets{0};

__global__ void gather(int* parts, int* total) {
  parts[blockIdx.x] = blockIdx.x + 1;
  cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
  if (tickets.fetch_add(1, cuda::memory_order_relaxed) == gridDim.x - 1) {
    __threadfence();
    for (int block = 0; block < gridDim.x; ++block) *total += parts[block];
    assert(*total == 10);
  }
}
