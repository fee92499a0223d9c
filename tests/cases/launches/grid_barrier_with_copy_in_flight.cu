// A grid barrier does not complete a copy, which may still read what the other block then writes.
// launch: --grid 2 --block 32 --arg cells=iota:64
// expect: async-copy-race
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

__global__ void exchange(int* cells) {
    __shared__ int tile[32];
    const int own = blockIdx.x * 32 + threadIdx.x;
    __pipeline_memcpy_async(&tile[threadIdx.x], &cells[own ^ 32], sizeof(int));  // <- async-copy-race
    __pipeline_commit();
    cooperative_groups::this_grid().sync();
    __pipeline_wait_prior(0);
    cells[own] = tile[threadIdx.x];  // <- async-copy-race
}
