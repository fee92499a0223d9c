// A relaxed test sees the phase complete, but acquires nothing.
// launch: --grid 1 --block 64 --arg data=iota:64
// expect: async-copy-race
// allow: uninitialized-read
#include <cuda/barrier>
#include <cuda/ptx>

namespace ptx = cuda::ptx;

__global__ void doubled(int* data) {
  __shared__ alignas(16) int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> landed;
  const int t = threadIdx.x;
  if (t == 0) {
    init(&landed, blockDim.x);
    cuda::device::experimental::fence_proxy_async_shared_cta();
  }
  __syncthreads();

  if (t == 0) {
    cuda::device::memcpy_async_tx(tile, data, cuda::aligned_size_t<16>(sizeof tile), landed);
    cuda::device::barrier_expect_tx(landed, sizeof tile);
  }
  const auto token = landed.arrive();
  while (!ptx::mbarrier_try_wait(ptx::sem_relaxed, ptx::scope_cta, cuda::device::barrier_native_handle(landed), token)) {}
  tile[t] *= 2;  // <- async-copy-race

  ptx::fence_proxy_async(ptx::space_shared);
  __syncthreads();
  if (t < 32 && ptx::elect_sync(0xffffffff)) {
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, data, tile, sizeof tile);
    ptx::cp_async_bulk_commit_group();
    ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
  }
  __syncthreads();
}
