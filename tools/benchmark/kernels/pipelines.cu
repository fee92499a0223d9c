// Two pipelines, each on mbarriers and as its twin on __syncthreads.
#include <cuda/barrier>

using Barrier = cuda::barrier<cuda::thread_scope_block>;

template <bool on_mbarriers>
__device__ void meet(Barrier& barrier) {
    if (on_mbarriers) barrier.arrive_and_wait();
    else __syncthreads();
}

// A tiled matrix product, in blocks of 16 by 16.
template <bool on_mbarriers>
__global__ void product(const float* a, const float* b, float* c, int n) {
    __shared__ float left[16][16], right[16][16];
    __shared__ Barrier barrier;
    const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
    if (on_mbarriers && tx + ty == 0) init(&barrier, 256);
    __syncthreads();
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        left[ty][tx] = a[y * n + first + tx];
        right[ty][tx] = b[(first + ty) * n + x];
        meet<on_mbarriers>(barrier);
        for (int k = 0; k < 16; ++k) sum += left[ty][k] * right[k][tx];
        meet<on_mbarriers>(barrier);
    }
    c[y * n + x] = sum;
}

// Each block of 256 sums eight chunks, through two stages. With mbarriers, bulk copies fill those.
template <bool on_mbarriers>
__global__ void stream(const int* in, int* out) {
    constexpr int chunk = 1024, chunks = 8;
    __shared__ alignas(16) int stages[2][chunk];
    __shared__ Barrier full[2], empty[2];
    if (on_mbarriers && threadIdx.x < 2) {
        init(&full[threadIdx.x], 256);
        init(&empty[threadIdx.x], 256);
        cuda::device::experimental::fence_proxy_async_shared_cta();
    }
    __syncthreads();
    const auto fill = [&](int number) {
        const int* source = in + (blockIdx.x * chunks + number) * chunk;
        int* stage = stages[number % 2];
        if (!on_mbarriers) {
            for (int k = threadIdx.x; k < chunk; k += 256) stage[k] = source[k];
        } else if (threadIdx.x == 0) {
            cuda::device::experimental::fence_proxy_async_shared_cta();
            cuda::memcpy_async(stage, source, cuda::aligned_size_t<16>(sizeof stages[0]), full[number % 2]);
        }
    };
    int sum = 0;
    fill(0);
    for (int number = 0; number < chunks; ++number) {
        if (number + 1 < chunks) fill(number + 1);
        meet<on_mbarriers>(full[number % 2]);
        for (int k = threadIdx.x; k < chunk; k += 256) sum += stages[number % 2][k ^ 37] ^ k;
        meet<on_mbarriers>(empty[number % 2]);
    }
    out[blockIdx.x * 256 + threadIdx.x] = sum;
}
