// Every writer raises the flag. One reader polls it and tells its block through shared memory.
// launch: --grid 2 --block 32 --arg ready=zeros:1 --arg data=zeros:32 --arg out=zeros:32
// expect: clean
__global__ void k(volatile int* ready, int* data, int* out) {
    __shared__ int seen;
    if (blockIdx.x == 0) {
        data[threadIdx.x] = 1;
        __threadfence();
        __syncthreads();
        *ready = 1;
        return;
    }
    if (threadIdx.x == 0) seen = *ready;
    __syncthreads();
    __threadfence();
    if (seen) out[threadIdx.x] = data[threadIdx.x];
}
