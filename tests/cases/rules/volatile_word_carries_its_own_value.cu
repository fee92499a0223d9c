// Flag and data are one word, so no fence is needed.
// launch: --grid 3 --block 1 --arg word=zeros:1 --arg out=zeros:3
// expect: clean
__global__ void k(volatile int* word, int* out) {
    if (blockIdx.x == 1) *word = 9;
    while (*word == 0) {}
    out[blockIdx.x] = *word;
}
