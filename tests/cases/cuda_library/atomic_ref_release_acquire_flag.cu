// A warp hands a value to another through a flag that is released and acquired.
// launch: --grid 1 --block 64 --arg out=zeros:1
// expect: clean
#include <cassert>
#include <cuda/atomic>

__global__ void handoff(int* out) {
  __shared__ int ready, message;
  cuda::atomic_ref<int, cuda::thread_scope_block> flag(ready);
  if (threadIdx.x == 0) ready = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    message = 42;
    flag.store(1, cuda::memory_order_release);
  } else if (threadIdx.x == 0) {
    flag.wait(0, cuda::memory_order_acquire);
    *out = message;
    assert(*out == 42);
  }
}
