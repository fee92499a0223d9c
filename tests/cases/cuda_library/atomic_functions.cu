// The atomic functions and cuda::atomic, each with a result that no order of the threads changes.
// launch: --grid 1 --block 64
// expect: clean
#include <cassert>
#include <cuda/atomic>

struct Pair { short low, high; };

__global__ void atomics() {
  __shared__ int sum, least, swapped;
  __shared__ unsigned wrapped;
  __shared__ double real;
  __shared__ cuda::atomic<float, cuda::thread_scope_block> largest;
  __shared__ cuda::atomic<Pair, cuda::thread_scope_block> pair;
  __shared__ cuda::atomic<int*, cuda::thread_scope_block> cursor;
  __shared__ cuda::std::atomic<bool> seen;
  __shared__ int slots[64];
  const int t = threadIdx.x;
  if (t == 0) {
    sum = least = swapped = wrapped = real = 0;
    largest = 0;
    pair = {0, 0};
    cursor = slots;
    seen = false;
  }
  __syncthreads();

  atomicAdd_block(&sum, 3);
  atomicSub(&sum, 1);
  ++cuda::atomic_ref<int>(sum);
  atomicMin_system(&least, -t);
  atomicInc(&wrapped, 9);
  atomicAdd(&real, 0.5);
  const bool won = atomicCAS(&swapped, 0, t + 1) == 0;
  largest.fetch_max(t, cuda::memory_order_relaxed);
  for (Pair old = pair.load(); !pair.compare_exchange_weak(old, {short(old.low + 1), short(old.high - 1)});) {}
  *cursor.fetch_add(1) = t;
  const bool first = !seen.exchange(true);

  assert(__syncthreads_count(won) == 1 && __syncthreads_count(first) == 1);
  assert(sum == 192 && least == -63 && wrapped == 4 && real == 32 && largest == 63);
  assert(pair.load().low == 64 && pair.load().high == -64 && cursor.load() == slots + 64);
}
