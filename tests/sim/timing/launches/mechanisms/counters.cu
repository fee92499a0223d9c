// Each thread counts its values in an array that it indexes by them.
// launch: --grid 8 --block 128 --arg in=random:16384 --arg out=zeros:1024
__global__ void counters(const unsigned* in, int* out) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int counts[64] = {};
    for (int i = 0; i < 16; ++i) counts[in[i * 1024 + thread] % 64] += 1;
    out[thread] = counts[thread % 64];
}
