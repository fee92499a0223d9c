// Half of each block waits at another barrier.
// launch: --grid 6 --block 64 --arg cells=iota:384 --arg steps=5
// expect: barrier-divergence
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void rotate(int* cells, int steps) {
    cg::grid_group grid = cg::this_grid();
    const int i = grid.thread_rank();
    if (i % 64 < 32) {
        grid.sync();  // <- barrier-divergence
    } else {
        __syncthreads();
    }
}
