// A relaxed store by a third block ends the release sequence. The reader acquires only that store.
// launch: --grid 3 --block 1 --arg data=zeros:1 --arg flag=zeros:1 --arg out=zeros:1
// expect: data-race
#include <cuda/atomic>
__global__ void k(int* data, int* flag, int* out) {
    cuda::atomic_ref<int, cuda::thread_scope_device> step(*flag);
    if (blockIdx.x == 0) {
        *data = 7;  // <- data-race
        step.store(1, cuda::memory_order_release);
    } else if (blockIdx.x == 1) {
        while (step.load(cuda::memory_order_relaxed) != 1) {}
        step.store(2, cuda::memory_order_relaxed);
    } else {
        while (step.load(cuda::memory_order_acquire) != 2) {}
        *out = *data;  // <- data-race
    }
}
