// CUB's storage may be used again only after a barrier. The race is charged to the user's lines.
// launch: --kernel two_sums --grid 1 --block 128 --arg in=iota:256 --arg out=zeros:2
// expect: data-race
#include <cub/block/block_reduce.cuh>

__global__ void two_sums(const int* in, int* out) {
    using Reduce = cub::BlockReduce<int, 128>;
    __shared__ Reduce::TempStorage storage;
    const int first = Reduce(storage).Sum(in[threadIdx.x]);  // <- data-race
    const int second = Reduce(storage).Sum(in[128 + threadIdx.x]);  // <- data-race
    if (threadIdx.x == 0) out[0] = first, out[1] = second;
}
