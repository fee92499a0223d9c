// Each step reads the cell of another block, between two grid barriers.
// launch: --grid 6 --block 64 --arg cells=iota:384 --arg steps=5
// expect: clean
// output: cells crc32=d61ec99c
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void rotate(int* cells, int steps) {
    cg::grid_group grid = cg::this_grid();
    const int i = grid.thread_rank();
    for (int step = 0; step < steps; ++step) {
        const int next = cells[(i + 100) % grid.size()];
        grid.sync();
        cells[i] = next;
        cg::sync(grid);
    }
}
