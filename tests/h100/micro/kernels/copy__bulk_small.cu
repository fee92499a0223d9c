// One warp waits for each bulk copy of 512 bytes before the next.
// launch: --kernel copy_bulk_small --grid 1 --block 32 --arg in=zeros:4096 --arg out=zeros:32

__device__ unsigned shared_address(const void* p) { return (unsigned)__cvta_generic_to_shared(p); }

__device__ void init(unsigned long long* bar) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(bar)) : "memory");
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ void fetch(void* to, const void* from, unsigned bytes, unsigned long long* bar) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(bar)), "r"(bytes) : "memory");
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               ::"r"(shared_address(to)), "l"(from), "r"(bytes), "r"(shared_address(bar)) : "memory");
}

__device__ void await(unsigned long long* bar, unsigned parity) {
  unsigned done = 0;
  while (!done) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(shared_address(bar)), "r"(parity) : "memory");
  }
}

extern "C" __global__ void copy_bulk_small(const float* in, float* out) {
  __shared__ __align__(128) float cells[4096];
  __shared__ unsigned long long bar;
  if (threadIdx.x == 0) init(&bar);
  __syncthreads();
#pragma unroll 1
  for (int k = 0; k < 64; k++) {
    if (threadIdx.x == 0) fetch(cells, in, 512, &bar);
    await(&bar, k & 1);
    __syncthreads();
  }
  out[threadIdx.x] = cells[threadIdx.x];
}
