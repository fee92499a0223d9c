// A copy that was waited for is ordered by the grid barrier.
// launch: --grid 2 --block 32 --arg cells=iota:64
// expect: clean
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

__global__ void exchange(int* cells) {
    __shared__ int tile[32];
    const int own = blockIdx.x * 32 + threadIdx.x;
    __pipeline_memcpy_async(&tile[threadIdx.x], &cells[own ^ 32], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    cooperative_groups::this_grid().sync();
    cells[own] = tile[threadIdx.x];
}
