// Only a made-up length lets threads read past the last row.
// launch: --grid 32 --block 64 --arg rows=zeros:512
// expect: clean
// warns: out-of-bounds
__global__ void widen(const int* lengths, const int* rows, int* out) {
    if (threadIdx.x < lengths[blockIdx.x]) out[blockIdx.x * 64 + threadIdx.x] = rows[blockIdx.x * 16 + threadIdx.x];
}
