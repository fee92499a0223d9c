// The instructions that work on the parts of a word. Those on bfloat16 need sm_80.
#define OF_WORDS(name, ptx) __device__ inline unsigned name(unsigned a, unsigned b, unsigned c = 0) { \
    unsigned result; asm(ptx " %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c)); return result; }
OF_WORDS(funnel_shift_left, "shf.l.wrap.b32")
OF_WORDS(funnel_shift_right, "shf.r.wrap.b32")
OF_WORDS(permute_bytes, "prmt.b32")
OF_WORDS(dot4_signed, "dp4a.s32.s32")
OF_WORDS(dot4_unsigned, "dp4a.u32.u32")
OF_WORDS(dot4_mixed, "dp4a.s32.u32")
OF_WORDS(dot2_signed, "dp2a.lo.s32.s32")
OF_WORDS(dot2_unsigned, "dp2a.lo.u32.u32")
OF_WORDS(sad_signed, "sad.s32")
OF_WORDS(sad_unsigned, "sad.u32")
OF_WORDS(sad_bytes, "vabsdiff4.u32.u32.u32.add")
OF_WORDS(byte_distances, "vabsdiff4.u32.u32.u32")
#undef OF_WORDS
#define OF_BFLOATS(name, ptx) __device__ inline unsigned short name(unsigned short a, unsigned short b, unsigned short c = 0) { \
    unsigned short result; asm(ptx : "=h"(result) : "h"(a), "h"(b), "h"(c)); return result; }
OF_BFLOATS(bfloat_fma, "fma.rn.bf16 %0, %1, %2, %3;")
OF_BFLOATS(bfloat_minimum, "min.bf16 %0, %1, %2;")
OF_BFLOATS(bfloat_maximum, "max.bf16 %0, %1, %2;")
#undef OF_BFLOATS
__device__ inline unsigned float_to_bfloat(unsigned bits) {
    unsigned short result;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result) : "f"(__uint_as_float(bits)));
    return result;
}
