// A block writes the slot of its ticket and reads the slot of its index. They agree only if blocks start in order.
// launch: --grid 4096 --block 32 --arg next=zeros:1 --arg slots=zeros:4096 --arg out=zeros:4096
// expect: data-race
__global__ void k(int* next, int* slots, int* out) {
    if (threadIdx.x != 0) return;
    slots[atomicAdd(next, 1)] = 1;  // <- data-race
    out[blockIdx.x] = slots[blockIdx.x];  // <- data-race
}
