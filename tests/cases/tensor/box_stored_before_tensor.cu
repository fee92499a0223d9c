// Only a load may start before its tensor.
// launch: --grid 1 --block 1 --arg map=tensor:in,dims=12:12,box=8:8 --arg in=iota:144 --arg out=fill:2:7
// expect: async-copy-invalid
#include <cuda.h>
#include <cuda/barrier>

namespace device = cuda::device::experimental;

__global__ void corner(const __grid_constant__ CUtensorMap map, const int* in, int* out) {
    __shared__ alignas(128) int tile[8][8];
    __shared__ cuda::barrier<cuda::thread_scope_block> full;
    init(&full, 1);
    device::fence_proxy_async_shared_cta();
    device::cp_async_bulk_tensor_2d_global_to_shared(tile, &map, 8, 8, full);
    full.wait(cuda::device::barrier_arrive_tx(full, 1, sizeof tile));
    device::cp_async_bulk_tensor_2d_shared_to_global(&map, 0, -1, tile);  // <- async-copy-invalid
    device::cp_async_bulk_commit_group();
    device::cp_async_bulk_wait_group_read<0>();
}
