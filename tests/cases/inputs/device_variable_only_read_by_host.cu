// The host only reads the counter back, and the other variables have their values.
// launch: --grid 2 --block 32 --arg out=zeros:64
// expect: clean
__device__ unsigned counter;
__managed__ int calls;
__constant__ int first = 0;
__global__ void tickets(int* out) { out[first + atomicAdd(&counter, 1)] = calls; }
unsigned read_back() {
    unsigned value;
    cudaMemcpyFromSymbol(&value, counter, sizeof counter);
    return value + calls;
}
