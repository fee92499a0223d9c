// The last block makes one step fewer than the others.
// launch: --grid 6 --block 64 --arg cells=iota:384 --arg steps=5
// expect: barrier-divergence
// says: block 5 has left the kernel
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void rotate(int* cells, int steps) {
    cg::grid_group grid = cg::this_grid();
    const int i = grid.thread_rank();
    for (int step = blockIdx.x / 5; step < steps; ++step) {
        cells[i] += 1;
        grid.sync();  // <- barrier-divergence
    }
}
