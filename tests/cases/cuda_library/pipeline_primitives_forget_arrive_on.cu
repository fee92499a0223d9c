// The threads arrive, but nothing ties their copies to the mbarrier.
// launch: --grid 1 --block 64 --arg in=iota:128 --arg out=zeros:64
// expect: async-copy-race
// allow: uninitialized-read
#include <cuda_awbarrier.h>
#include <cuda_pipeline.h>

__global__ void staged(const int2* in, int* out) {
  __shared__ int2 tile[64];
  __shared__ __mbarrier_t landed;
  const int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&landed, 64);
  __syncthreads();
  __pipeline_memcpy_async(&tile[t], &in[t], 8, 4);
  const __mbarrier_token_t token = __mbarrier_arrive(&landed);
  while (!__mbarrier_test_wait(&landed, token)) {}
  out[t] = tile[63 - t].x + tile[63 - t].y;  // <- async-copy-race
}
