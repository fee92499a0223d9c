// Blocks add to one of `copies` sets of sums, and a thread's place in the set comes from memory.
// launch: --grid 1056 --block 256 --arg places=random:256 --arg sums=zeros:16384
__global__ void shared_sums(const unsigned* places, float* sums, int copies) {
    float* const mine = sums + blockIdx.x % copies * 512;
    const unsigned place = places[threadIdx.x] % 512;
    // Half the threads meet on one address.
    atomicAdd(&mine[place < 256 ? 0 : place], 1.0f);
}
