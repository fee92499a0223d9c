// The seven steps of Mark Harris's "Optimizing Parallel Reduction in CUDA", written from their descriptions.
// Each block sums its share of `in` into one element of `out`.
extern __shared__ int partial[];

__device__ void publish(int* out) {
    if (threadIdx.x == 0) {
        out[blockIdx.x] = partial[0];
    }
}

__device__ void load_one(const int* in) {
    partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
}

__device__ void load_two(const int* in, unsigned threads) {
    const unsigned first = blockIdx.x * 2 * threads + threadIdx.x;
    partial[threadIdx.x] = in[first] + in[first + threads];
    __syncthreads();
}

__device__ void halve_down_to(unsigned threads, unsigned left) {
    for (unsigned distance = threads / 2; distance >= left; distance /= 2) {
        if (threadIdx.x < distance) {
            partial[threadIdx.x] += partial[threadIdx.x + distance];
        }
        __syncthreads();
    }
}

// It trusts the lockstep of a warp, as kernels of that time did. `stagesim check` reports the race.
__device__ void finish_in_one_warp() {
    volatile int* own = partial + threadIdx.x;
    if (threadIdx.x < 32) {
#pragma unroll
        for (unsigned distance = 32; distance > 0; distance /= 2) {
            own[0] += own[distance];
        }
    }
}

__global__ void modulo(const int* in, int* out) {
    load_one(in);
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        if (threadIdx.x % (2 * distance) == 0) {
            partial[threadIdx.x] += partial[threadIdx.x + distance];
        }
        __syncthreads();
    }
    publish(out);
}

__global__ void strided(const int* in, int* out) {
    load_one(in);
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        const unsigned index = 2 * distance * threadIdx.x;
        if (index < blockDim.x) {
            partial[index] += partial[index + distance];
        }
        __syncthreads();
    }
    publish(out);
}

__global__ void sequential(const int* in, int* out) {
    load_one(in);
    halve_down_to(blockDim.x, 1);
    publish(out);
}

__global__ void first_add(const int* in, int* out) {
    load_two(in, blockDim.x);
    halve_down_to(blockDim.x, 1);
    publish(out);
}

__global__ void last_warp(const int* in, int* out) {
    load_two(in, blockDim.x);
    halve_down_to(blockDim.x, 64);
    finish_in_one_warp();
    publish(out);
}

constexpr unsigned known_threads = 128;

__global__ void unrolled(const int* in, int* out) {
    load_two(in, known_threads);
    halve_down_to(known_threads, 64);
    finish_in_one_warp();
    publish(out);
}

__global__ void many_elements(const int* in, int* out, unsigned count) {
    partial[threadIdx.x] = 0;
    const unsigned stride = 2 * known_threads * gridDim.x;
    for (unsigned i = blockIdx.x * 2 * known_threads + threadIdx.x; i < count; i += stride) {
        partial[threadIdx.x] += in[i] + in[i + known_threads];
    }
    __syncthreads();
    halve_down_to(known_threads, 64);
    finish_in_one_warp();
    publish(out);
}
