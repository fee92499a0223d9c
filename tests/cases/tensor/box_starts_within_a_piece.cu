// A box must start a multiple of 16 bytes into its rows.
// launch: --grid 1 --block 1 --arg map=tensor:in,dims=12:12,box=8:8 --arg in=iota:144 --arg out=fill:2:7
// expect: misaligned-access
#include <cuda.h>
#include <cuda/barrier>

namespace device = cuda::device::experimental;

__global__ void corner(const __grid_constant__ CUtensorMap map, const int* in, int* out) {
    __shared__ alignas(128) int tile[8][8];
    __shared__ cuda::barrier<cuda::thread_scope_block> full;
    init(&full, 1);
    device::fence_proxy_async_shared_cta();
    device::cp_async_bulk_tensor_2d_global_to_shared(tile, &map, 1, 8, full);  // <- misaligned-access
    full.wait(cuda::device::barrier_arrive_tx(full, 1, sizeof tile));
    out[0] = tile[3][3];
    out[1] = tile[4][4];
}
