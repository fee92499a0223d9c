// The host clears the counter. Only another start would make a block think itself the last too early.
// launch: --grid 4 --block 1
// expect: clean
__global__ void k(float* parts, unsigned* count, float* out) {
    parts[blockIdx.x] = 1;
    __threadfence();
    if (atomicAdd(count, 1) == gridDim.x - 1) {
        __threadfence();
        *out = parts[0] + parts[1] + parts[2] + parts[3];
    }
}
