// min, max, abs and the integer intrinsics.
#pragma once

#include <stagesim/c_library.h>
#include <stagesim/vector_types.h>

#define __UNARY(_name, _Result, _Type, _opcode)                                                              \
    __ON_DEVICE _Result _name(_Type _a) {                                                                    \
        return __stagesim::__instruction<_Type>(#_opcode, _a);                                               \
    }

#define __BINARY(_name, _Result, _Left, _Right, _opcode)                                                     \
    __ANYWHERE _Result _name(_Left _a, _Right _b) {                                                          \
        return __stagesim::__instruction<_Result>(#_opcode, static_cast<_Result>(_a),                        \
                                                  static_cast<_Result>(_b));                                 \
    }

/// A signed and an unsigned operand are compared as unsigned.
#define __EXTREME(_name, _Signed, _which)                                                                    \
    __BINARY(_name, _Signed, _Signed, _Signed, _which##_signed)                                              \
    __BINARY(_name, unsigned _Signed, unsigned _Signed, unsigned _Signed, _which##_unsigned)                 \
    __BINARY(_name, unsigned _Signed, _Signed, unsigned _Signed, _which##_unsigned)                          \
    __BINARY(_name, unsigned _Signed, unsigned _Signed, _Signed, _which##_unsigned)

#define __EXTREMES(_name, _which)                                                                            \
    __EXTREME(_name, int, _which)                                                                            \
    __EXTREME(_name, long, _which)                                                                           \
    __EXTREME(_name, long long, _which)                                                                      \
    __BINARY(_name, float, float, float, float_##_which)                                                     \
    __BINARY(_name, double, double, double, float_##_which)                                                  \
    __BINARY(_name, double, float, double, float_##_which)                                                   \
    __BINARY(_name, double, double, float, float_##_which)                                                   \
    __BINARY(u##_name, unsigned, unsigned, unsigned, _which##_unsigned)                                      \
    __BINARY(ll##_name, long long, long long, long long, _which##_signed)                                    \
    __BINARY(ull##_name, unsigned long long, unsigned long long, unsigned long long, _which##_unsigned)

__EXTREMES(min, minimum)
__EXTREMES(max, maximum)

__UNARY(abs, int, int, absolute)
__UNARY(abs, long, long, absolute)
__UNARY(abs, long long, long long, absolute)
__UNARY(abs, float, float, float_absolute)
__UNARY(abs, double, double, float_absolute)
__UNARY(labs, long, long, absolute)
__UNARY(llabs, long long, long long, absolute)
__UNARY(__popc, int, unsigned, population_count)
__UNARY(__popcll, int, unsigned long long, population_count)
__UNARY(__clz, int, int, leading_zeros)
__UNARY(__clzll, int, long long, leading_zeros)
__UNARY(__brev, unsigned, unsigned, reverse_bits)
__UNARY(__brevll, unsigned long long, unsigned long long, reverse_bits)
__BINARY(__mulhi, int, int, int, multiply_high_signed)
__BINARY(__umulhi, unsigned, unsigned, unsigned, multiply_high_unsigned)
__BINARY(__mul64hi, long long, long long, long long, multiply_high_signed)
__BINARY(__umul64hi, unsigned long long, unsigned long long, unsigned long long, multiply_high_unsigned)

#undef __BINARY
#undef __EXTREME
#undef __EXTREMES
#undef __UNARY

namespace std {
using ::abs, ::labs, ::llabs;
}

__ON_DEVICE int __ffs(int _bits) {
    return 32 - __clz(_bits & -static_cast<unsigned>(_bits));
}

__ON_DEVICE int __ffsll(long long _bits) {
    return 64 - __clzll(_bits & -static_cast<unsigned long long>(_bits));
}

/// The position of the set bit that is `_offset` set bits from `_base`, upward or downward.
__ON_DEVICE unsigned __fns(unsigned _mask, unsigned _base, int _offset) {
    if (_offset == 0) {
        return (_mask >> _base & 1) != 0 ? _base : ~0U;
    }
    int _remaining = abs(_offset);
    for (unsigned _bit = _base; _bit < 32; _bit += _offset > 0 ? 1 : -1) {
        if ((_mask >> _bit & 1) != 0 && --_remaining == 0) {
            return _bit;
        }
    }
    return ~0U;
}

__ON_DEVICE int __mul24(int _a, int _b) {
    return static_cast<unsigned>(_a << 8 >> 8) * static_cast<unsigned>(_b << 8 >> 8);
}

__ON_DEVICE unsigned __umul24(unsigned _a, unsigned _b) {
    return (_a & 0xffffff) * (_b & 0xffffff);
}

#define __AVERAGES_AND_DIFFERENCE(_prefix, _Type, _opcode)                                                   \
    __ON_DEVICE _Type __##_prefix##hadd(_Type _a, _Type _b) {                                                \
        return (_a & _b) + ((_a ^ _b) >> 1);                                                                 \
    }                                                                                                        \
    __ON_DEVICE _Type __##_prefix##rhadd(_Type _a, _Type _b) {                                               \
        return (_a | _b) - ((_a ^ _b) >> 1);                                                                 \
    }                                                                                                        \
    __ON_DEVICE unsigned __##_prefix##sad(_Type _a, _Type _b, unsigned _sum) {                               \
        return __stagesim::__instruction<unsigned>(#_opcode, _a, _b, _sum);                                  \
    }

__AVERAGES_AND_DIFFERENCE(, int, sad_signed)
__AVERAGES_AND_DIFFERENCE(u, unsigned, sad_unsigned)

#undef __AVERAGES_AND_DIFFERENCE

#define __FROM_PTX(_name, _spelling, _third)                                                                 \
    __ON_DEVICE unsigned _name(unsigned _a, unsigned _b, unsigned _c) {                                      \
        unsigned _result;                                                                                    \
        asm(_spelling " %0, %1, %2, %3;" : "=r"(_result) : "r"(_a), "r"(_b), "r"(_third));                   \
        return _result;                                                                                      \
    }

__FROM_PTX(__funnelshift_l, "shf.l.wrap.b32", _c)
__FROM_PTX(__funnelshift_lc, "shf.l.clamp.b32", _c)
__FROM_PTX(__funnelshift_r, "shf.r.wrap.b32", _c)
__FROM_PTX(__funnelshift_rc, "shf.r.clamp.b32", _c)
// Unlike prmt, it ignores each selector's top bit.
__FROM_PTX(__byte_perm, "prmt.b32", _c & 0x7777)

#undef __FROM_PTX

namespace __stagesim {

template <class _Parts>
__ON_DEVICE unsigned __word_of_two(_Parts _parts) {
    return uint16_t(_parts.x) | unsigned{uint16_t(_parts.y)} << 16;
}

template <class _Parts>
__ON_DEVICE unsigned __word_of_four(_Parts _parts) {
    return uint8_t(_parts.x) | uint8_t(_parts.y) << 8 | uint8_t(_parts.z) << 16 | unsigned{uint8_t(_parts.w)} << 24;
}

} // namespace __stagesim

#define __DOT_PRODUCT(_name, _Word, _Left, _left_word, _Right, _opcode, _shift)                              \
    __ON_DEVICE _Word _name(_Word _a, _Word _b, _Word _sum) {                                                \
        return __stagesim::__instruction<_Word>(#_opcode, _a, _b _shift, _sum);                              \
    }                                                                                                        \
    __ON_DEVICE _Word _name(_Left _a, _Right _b, _Word _sum) {                                               \
        return _name(_Word(__stagesim::_left_word(_a)), _Word(__stagesim::__word_of_four(_b)), _sum);        \
    }

__DOT_PRODUCT(__dp4a, int, char4, __word_of_four, char4, dot4_signed, )
__DOT_PRODUCT(__dp4a, unsigned, uchar4, __word_of_four, uchar4, dot4_unsigned, )
__DOT_PRODUCT(__dp2a_lo, int, short2, __word_of_two, char4, dot2_signed, )
__DOT_PRODUCT(__dp2a_lo, unsigned, ushort2, __word_of_two, uchar4, dot2_unsigned, )
__DOT_PRODUCT(__dp2a_hi, int, short2, __word_of_two, char4, dot2_signed, >> 16)
__DOT_PRODUCT(__dp2a_hi, unsigned, ushort2, __word_of_two, uchar4, dot2_unsigned, >> 16)

#undef __DOT_PRODUCT
