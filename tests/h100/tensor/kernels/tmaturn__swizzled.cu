// Transposes a ragged matrix of 4008 rows of 4104 floats with tensor copies both ways and the 128-byte swizzle.
// launch: --kernel tmaturn_swizzled --grid 129,32 --block 256 --arg 'source=tensor:in,dims=4104:4008,box=32:128,swizzle=128' --arg 'target=tensor:out,dims=4008:4104,box=32:32,swizzle=128' --arg in=iota:16448832 --arg out=zeros:16448832

#include <cuda.h>

__device__ __forceinline__ unsigned address(const void* p) { return unsigned(__cvta_generic_to_shared(p)); }

__device__ __forceinline__ void await(unsigned long long* barrier, int parity) {
#pragma unroll 1
  for (int tries = 0; tries < 1000000; tries++) {
    unsigned done;
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(address(barrier)), "r"(parity) : "memory");
    if (done) return;
  }
  __trap();
}

__device__ __forceinline__ void expect(unsigned long long* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address(barrier)), "r"(bytes) : "memory");
}

__device__ __forceinline__ void load_box(void* to, const CUtensorMap* map, int x, int y, unsigned long long* barrier) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               ::"r"(address(to)), "l"(map), "r"(x), "r"(y), "r"(address(barrier)) : "memory");
}

__device__ __forceinline__ int place(int row, int col) { return row * 32 + (col ^ (row & 7) * 4); }

extern "C" __global__ void tmaturn_swizzled(const __grid_constant__ CUtensorMap source, const __grid_constant__ CUtensorMap target,
                                  const float* in, float* out) {
  __shared__ __align__(1024) float tile[4096], turned[4][1024];
  __shared__ unsigned long long full;
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, row = blockIdx.y * 128, col = blockIdx.x * 32;
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address(&full)) : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    expect(&full, 16384);
    load_box(tile, &source, col, row, &full);
  }
  __syncthreads();
  await(&full, 0);
#pragma unroll
  for (int i = 0; i < 4; i++) {
    float4 v = *reinterpret_cast<const float4*>(tile + place(i * 32 + lane, warp * 4));
    turned[i][place(warp * 4, lane)] = v.x;
    turned[i][place(warp * 4 + 1, lane)] = v.y;
    turned[i][place(warp * 4 + 2, lane)] = v.z;
    turned[i][place(warp * 4 + 3, lane)] = v.w;
  }
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
      asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                   ::"l"(&target), "r"(row + i * 32), "r"(col), "r"(address(turned[i])) : "memory");
    }
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  }
}
// small: --kernel tmaturn_swizzled --grid 1,1 --block 256 --arg source=tensor:in,dims=4104:128,box=32:128,swizzle=128 --arg target=tensor:out,dims=4008:32,box=32:32,swizzle=128 --arg in=iota:525312 --arg out=zeros:525312
