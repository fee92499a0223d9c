// tf32 rounds ties away from zero, and 8-bit floats round to even and saturate.
// launch: --grid 1 --block 1
// expect: clean
#include <cassert>
#include <cuda_fp16.h>

__global__ void convert() {
    unsigned word;
    unsigned short pair;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(word) : "f"(1.0f + 0x1p-11f));
    assert(__uint_as_float(word) == 1.0f + 0x1p-10f);
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(1000.0f), "f"(-1.0625f));
    assert(pair == 0x7eb8);
    asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(word) : "h"(pair));
    assert(float(__ushort_as_half(word >> 16)) == 448 && float(__ushort_as_half(word)) == -1);
    asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(pair) : "f"(0x1p-16f), "f"(1e9f));
    assert(pair == 0x017b);
}
