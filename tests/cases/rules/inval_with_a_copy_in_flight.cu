// Nobody waits for the bulk copy, which signals the mbarrier when it is done.
// launch: --grid 1 --block 1 --arg in=iota:64
// expect: mbarrier-misuse
#include <cuda/ptx>
#include <cuda_awbarrier.h>
namespace ptx = cuda::ptx;
__global__ void k(const int* in) {
    __shared__ alignas(16) int tile[64];
    __shared__ uint64_t bar;
    ptx::mbarrier_init(&bar, 1);
    ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &bar, 256);
    ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, tile, in, 256, &bar);
    __mbarrier_inval(&bar);  // <- mbarrier-misuse
}
