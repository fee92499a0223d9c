// Threads clear the output, and a bulk store overwrites it after a fence for shared memory only.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: async-copy-race
#include <cuda/ptx>
namespace ptx = cuda::ptx;
__global__ void k(int* out) {
    __shared__ alignas(16) int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = 0;  // <- async-copy-race
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (threadIdx.x == 0) {
        ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out, tile, 256);  // <- async-copy-race
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    }
}
