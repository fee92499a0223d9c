// Blocks 1 and 2 are done by the third ticket if blocks run forwards or backwards, but not in every order.
// launch: --grid 4 --block 1 --arg tickets=zeros:1 --arg parts=zeros:4 --arg out=zeros:4
// expect: data-race
__global__ void k(int* tickets, int* parts, int* out) {
    parts[blockIdx.x] = 1;  // <- data-race
    __threadfence();
    int ticket = atomicAdd(tickets, 1);
    __threadfence();
    if (ticket >= 2) out[blockIdx.x] = parts[1] + parts[2];  // <- data-race
}
