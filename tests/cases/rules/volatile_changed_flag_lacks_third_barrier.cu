// A volatile variable that ends a loop is no flag if the loop does other work.
// launch: --grid 1 --block 64 --arg out=zeros:64
// expect: data-race
__global__ void k(int* out) {
    __shared__ volatile int changed;
    int value = threadIdx.x;
    do {
        if (threadIdx.x == 0) changed = 0;  // <- data-race
        __syncthreads();
        if (value > 62) {
            --value;
            changed = 1;
        }
        __syncthreads();
    } while (changed);  // <- data-race
    out[threadIdx.x] = value;
}
