// Two stages, filled by bulk copies and handed over through mbarriers.
// launch: --grid 6 --block 64 --arg in=iota:6144 --arg out=zeros:384
// expect: clean
#include <cuda/barrier>
constexpr int chunk = 256, chunks = 4;

__global__ void fold(const int* in, int* out) {
    __shared__ alignas(16) int stage[2][chunk];
    __shared__ cuda::barrier<cuda::thread_scope_block> full[2], vacant[2];
    if (threadIdx.x < 2) {
        init(&full[threadIdx.x], 64);
        init(&vacant[threadIdx.x], 64);
        cuda::device::experimental::fence_proxy_async_shared_cta();
    }
    __syncthreads();
    const int* mine = in + blockIdx.x * chunk * chunks;
    const auto fetch = [&](int c) {
        if (threadIdx.x == 0 && c < chunks)
            cuda::memcpy_async(stage[c & 1], mine + c * chunk, cuda::aligned_size_t<16>(sizeof stage[0]), full[c & 1]);
    };
    int sum = 0;
    fetch(0);
    for (int c = 0; c < chunks; ++c) {
        fetch(c + 1);
        full[c & 1].arrive_and_wait();
        for (int k = threadIdx.x; k < chunk; k += 64) sum += stage[c & 1][k ^ 37] ^ k;
        cuda::device::experimental::fence_proxy_async_shared_cta();
        vacant[c & 1].arrive_and_wait();
    }
    out[blockIdx.x * 64 + threadIdx.x] = sum;
}
