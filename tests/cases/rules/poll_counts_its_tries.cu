// Nothing sets the flag. The count of tries changes in each pass, and cannot end the wait.
// launch: --grid 2 --block 64 --arg flag=zeros:1 --arg out=zeros:128
// expect: deadlock
__global__ void k(int* flag, int* out) {
    int tries = 0;
    while (atomicAdd(flag, 0) == 0) ++tries;  // <- deadlock
    out[blockIdx.x * blockDim.x + threadIdx.x] = tries;
}
