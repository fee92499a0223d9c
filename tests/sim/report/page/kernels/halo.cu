// The right halo takes the element one too far.
__global__ void blur(const int* in, int* out) {
    __shared__ int tile[66];
    const int item = threadIdx.x;
    const int first = blockIdx.x * 64;
    tile[item] = in[first + item];
    if (item < 2) {
        tile[64 + item] = in[first + 64 + item + blockIdx.x / 2];
    }
    __syncthreads();
    int sum = 0;
    for (int tap = 0; tap < 3; ++tap) {
        sum += tile[item + tap];
    }
    out[first + item] = sum;
}

__global__ void plain(const int* in, int* out) {
    const int i = blockIdx.x * 64 + threadIdx.x;
    out[i] = in[i] + in[i + 1] + in[i + 2];
}

// The second array's halo is written one cell too far.
__global__ void overrun(const int* in, int* out) {
    __shared__ int sound[64];
    __shared__ int tile[66];
    sound[threadIdx.x] = 1;
    tile[threadIdx.x + 3] = in[threadIdx.x];
    out[threadIdx.x] = sound[threadIdx.x];
}
