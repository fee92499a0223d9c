// Lanes take turns under a semaphore, and all wait at a latch before reading the sum.
// launch: --grid 1 --block 64
// expect: clean
#include <cassert>
#include <cuda/latch>
#include <cuda/semaphore>
#include <new>

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);

__global__ void turns() {
  using Latch = cuda::latch<cuda::thread_scope_block>;
  __shared__ Latch done;
  __shared__ int sum;
  if (threadIdx.x == 0) {
    new (&done) Latch(blockDim.x);
    sum = 0;
  }
  __syncthreads();
  lock.acquire();
  sum += threadIdx.x;
  lock.release();
  done.arrive_and_wait();
  assert(sum == 2016);
}
