// The programming guide's order: start the copy, then announce its bytes and arrive at once.
// launch: --grid 1 --block 64 --arg in=iota:256 --arg out=zeros:256
// expect: clean
#include <cuda/barrier>
__global__ void k(const int* in, int* out) {
    __shared__ alignas(16) int tile[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> bar;
    if (threadIdx.x == 0) {
        init(&bar, 64);
        cuda::device::experimental::fence_proxy_async_shared_cta();
    }
    __syncthreads();
    for (int pass = 0; pass < 4; ++pass) {
        decltype(bar)::arrival_token token;
        if (threadIdx.x == 0) {
            cuda::device::experimental::cp_async_bulk_global_to_shared(tile, in + 64 * pass, 256, bar);
            token = cuda::device::barrier_arrive_tx(bar, 1, 256);
        } else {
            token = bar.arrive();
        }
        bar.wait(std::move(token));
        out[64 * pass + threadIdx.x] = tile[63 - threadIdx.x];
        __syncthreads();
    }
}
