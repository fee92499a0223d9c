// Nothing sets the flag, but the count of tries ends the wait.
// launch: --grid 2 --block 64 --arg flag=zeros:1 --arg out=zeros:128
// expect: clean
__global__ void k(int* flag, int* out) {
    int tries = 0;
    while (atomicAdd(flag, 0) == 0 && tries < 10000) ++tries;
    out[blockIdx.x * blockDim.x + threadIdx.x] = tries;
}
