// 32 tiles of 4 KB for each block, through two stages of bulk copies.
// launch: --kernel stream_bulk --grid 264 --block 128 --arg in=fill:2162688:1 --arg out=zeros:33792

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

extern "C" __global__ void stream_bulk(const float4* in, float* out) {
  __shared__ __align__(128) float tile[2][1024];
  __shared__ unsigned long long full[2];
  int t = threadIdx.x;
  const float4* mine = in + blockIdx.x * 32 * 256;
  float sum = 0.0f;
  if (t == 0) {
    init(&full[0]);
    init(&full[1]);
    fetch(tile[0], mine, 4096, &full[0]);
  }
  __syncthreads();
#pragma unroll 1
  for (int k = 0; k < 32; k++) {
    if (t == 0 && k < 31) fetch(tile[(k + 1) & 1], mine + (k + 1) * 256, 4096, &full[(k + 1) & 1]);
    await(&full[k & 1], (k >> 1) & 1);
#pragma unroll
    for (int j = 0; j < 8; j++) {
      float v = tile[k & 1][j * 128 + 127 - t];
      sum = sum * 0.5f + v * v;
    }
    __syncthreads();
  }
  out[blockIdx.x * 128 + t] = sum;
}
