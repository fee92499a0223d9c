// No card holds all these blocks at once.
// launch: --grid 2000 --block 256 --arg cells=iota:4 --arg steps=5
// expect: refused
// says: resident at once
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void rotate(int* cells, int steps) {
    cg::grid_group grid = cg::this_grid();
    const int i = grid.thread_rank();
    grid.sync();
}
