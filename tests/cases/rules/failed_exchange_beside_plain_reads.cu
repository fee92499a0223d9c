// Every compare-exchange fails, so nothing writes the word that the others read.
// launch: --grid 2 --block 64 --arg word=zeros:1 --arg out=zeros:128
// expect: clean
__global__ void k(int* word, int* out) {
    int i = blockIdx.x * 64 + threadIdx.x;
    out[i] = i % 2 ? atomicCAS(word, 5, 6) : *word;
}
