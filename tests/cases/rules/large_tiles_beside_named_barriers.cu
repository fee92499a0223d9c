// Tiles of two sizes in a large block share no barrier with each other, or with the kernel's own.
// launch: --grid 1 --block 1024 --arg out=zeros:1024
// expect: clean
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int* out) {
    __shared__ int first[1024], second[1024], third[1024];
    int t = threadIdx.x;
    first[t] = t;
    cg::tiled_partition<64>(cg::this_thread_block()).sync();
    second[t] = first[t ^ 32];
    cg::tiled_partition<256>(cg::this_thread_block()).sync();
    third[t] = second[t ^ 128];
    asm volatile("bar.sync %0, 512;" ::"r"(14 + t / 512));
    out[t] = third[t ^ 256];
}
