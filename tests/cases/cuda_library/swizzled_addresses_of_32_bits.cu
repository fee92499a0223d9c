// Shared addresses are rounded up and swizzled as integers, and still lead to their array.
// launch: --grid 1 --block 64 --shared 3072 --arg in=iota:500 --arg n=500
// expect: clean
#include <cstdint>

extern "C" __device__ uint32_t __nvvm_get_smem_pointer(void*);

__device__ uint32_t swizzled(uint32_t address) { return address ^ (address >> 3 & 0x70); }

__global__ void stage(const int* in, int n) {
  extern __shared__ uint8_t raw[];
  const uint32_t base = (__nvvm_get_smem_pointer(raw) + 1023) & ~1023u;
  for (int piece = threadIdx.x; piece < 128; piece += 64) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2, %3;\n" ::"r"(swizzled(base + 16 * piece)),
                 "l"(in + 4 * piece), "n"(16), "r"(4 * piece < n ? 16 : 0));
  }
  asm volatile("cp.async.commit_group; cp.async.wait_group 0; bar.sync 0;");
  const int element = 511 - 8 * threadIdx.x;
  const int value = *static_cast<int*>(__cvta_shared_to_generic(swizzled(base + 4 * element)));
  assert(value == (element < n ? element : 0));
}
