// The block copies together, but each thread waits only for its own share and then reads "its" element.
// launch: --grid 1 --block 64 --arg in=iota:64 --arg out=zeros:64
// expect: async-copy-race
#include <cooperative_groups.h>
#include <cuda/pipeline>
__global__ void k(const int* in, int* out) {
    __shared__ int tile[64];
    auto pipe = cuda::make_pipeline();
    pipe.producer_acquire();
    cuda::memcpy_async(cooperative_groups::this_thread_block(), tile, in, sizeof tile, pipe);  // <- async-copy-race
    pipe.producer_commit();
    pipe.consumer_wait();
    out[threadIdx.x] = tile[threadIdx.x];  // <- async-copy-race
    pipe.consumer_release();
}
