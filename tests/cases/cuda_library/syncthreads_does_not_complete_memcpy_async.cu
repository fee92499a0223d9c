// The copies are bound to the cuda::barrier, and __syncthreads does not wait for them.
// launch: --grid 1 --block 64 --arg in=iota:128 --arg bytes=iota:64 --arg out=zeros:64
// expect: async-copy-race
// allow: uninitialized-read
#include <cooperative_groups.h>
#include <cuda/barrier>

__global__ void staged(const int* in, const char* bytes, int* out) {
  __shared__ alignas(16) int tile[64];
  __shared__ char text[13];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> landed;
  const auto block = cooperative_groups::this_thread_block();
  if (block.thread_rank() == 0) init(&landed, block.size());
  block.sync();

  for (int k = 0; k < 2; ++k) {
    cuda::memcpy_async(block, tile, in + 64 * k, cuda::aligned_size_t<16>(sizeof tile), landed);
    if (threadIdx.x == 5) cuda::memcpy_async(text, bytes + k, sizeof text, landed);
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x] + text[12];  // <- async-copy-race
    landed.arrive_and_wait();
  }
}
