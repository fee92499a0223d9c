// The poll ends when the compare-exchange fails, and its order for failure is relaxed.
// launch: --grid 2 --block 1 --arg data=zeros:1 --arg flag=zeros:1 --arg out=zeros:1
// expect: data-race
#include <cuda/atomic>
__global__ void k(int* data, int* flag, int* out) {
    cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
    if (blockIdx.x == 0) {
        *data = 7;  // <- data-race
        ready.store(1, cuda::memory_order_release);
    } else {
        int expected = 0;
        while (ready.compare_exchange_strong(expected, 0, cuda::memory_order_acquire, cuda::memory_order_relaxed)) {}
        *out = *data;  // <- data-race
    }
}
