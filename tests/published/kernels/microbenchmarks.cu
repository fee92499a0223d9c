// Each kernel repeats one step. The difference between a longer and a shorter run is what a step costs.

// Chases: each load needs the result of the one before. `next` holds a ring of indices.
__global__ void shared_by_index(const unsigned* next, unsigned* out, int steps) {
    __shared__ unsigned ring[32];
    ring[threadIdx.x] = next[0];
    __syncthreads();
    unsigned at = next[0];
#pragma unroll 16
    for (int step = 0; step < steps; ++step) at = ring[at];
    out[threadIdx.x] = at;
}

__global__ void shared_by_address(const unsigned* next, unsigned* out, int steps) {
    __shared__ unsigned ring[32];
    ring[threadIdx.x] = next[0];
    __syncthreads();
    unsigned at = next[0];
#pragma unroll 16
    for (int step = 0; step < steps; ++step) at = *(unsigned*)((char*)ring + at);
    out[threadIdx.x] = at;
}

__global__ void l1_by_index(const unsigned* next, unsigned* out, int steps) {
    unsigned at = 0;
#pragma unroll 16
    for (int step = 0; step < steps; ++step) at = next[at];
    out[threadIdx.x] = at;
}

__global__ void past_l1(const unsigned* next, unsigned* out, int steps) {
    unsigned at = 0;
#pragma unroll 16
    for (int step = 0; step < steps; ++step) at = __ldcg(next + at);
    out[threadIdx.x] = at;
}

// Streams, with one float4 for each thread.
__global__ void read(const float4* in, float4* out) {
    const float4 value = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (value.x + value.y + value.z + value.w == 1) out[0] = value;
}

__global__ void copy(const float4* in, float4* out) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
}

// Each block reads its own 16 KB again and again, with 1,024 threads. `turn` is 32, and the compiler cannot know.
template <bool skips_l1>
__global__ void reread(const float4* in, float4* out, int turn, int steps) {
    const float4* own = in + blockIdx.x * 1024;
    float sum = 0;
#pragma unroll 4
    for (int step = 0; step < steps; ++step) {
        const float4* address = own + (threadIdx.x + step * turn) % 1024;
        const float4 value = skips_l1 ? __ldcg(address) : *address;
        sum += value.x + value.y + value.z + value.w;
    }
    if (sum == 1) out[0].x = sum;
}

// A step is 64 multiply-adds, in four chains.
template <class Number>
__global__ void multiply_add(Number* out, int steps) {
    Number a = out[0], b = out[1], c = out[2], d = out[3];
    const Number addend = out[4];
    for (int step = 0; step < steps; ++step) {
#pragma unroll
        for (int link = 0; link < 16; ++link) {
            a = a * a + addend;
            b = b * b + addend;
            c = c * c + addend;
            d = d * d + addend;
        }
    }
    if (a + b + c + d == 1) out[0] = a;
}

template __global__ void reread<false>(const float4*, float4*, int, int);
template __global__ void reread<true>(const float4*, float4*, int, int);
template __global__ void multiply_add(float*, int);
template __global__ void multiply_add(double*, int);
template __global__ void multiply_add(int*, int);
