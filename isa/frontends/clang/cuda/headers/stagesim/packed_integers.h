// The SIMD and DPX intrinsics, which take a word as four bytes or two halves. The card has few of them as
// instructions. The others work on all parts at once with masks, and so cost about what nvcc's do.
#pragma once

#include <stagesim/integer_functions.h>

namespace __stagesim {

/// One instruction on both halves of a word.
#define __ON_HALVES(_opcode, _a, _b)                                                                         \
    (__instruction<uint16_t>(_opcode, uint16_t(_a), uint16_t(_b)) |                                          \
     unsigned{__instruction<uint16_t>(_opcode " paired", uint16_t(_a >> 16), uint16_t(_b >> 16))} << 16)

// clang-format off
/// Arithmetic on all parts of a word. A part's top bit is handled on its own, so that no carry leaves the part.
template <class _Part>
struct __parts {
    static constexpr bool _are_bytes = sizeof(_Part) == 1;
    static constexpr bool _are_signed = __is_signed(_Part);
    static constexpr unsigned _ones = _are_bytes ? 0x01010101 : 0x00010001;
    static constexpr unsigned _top_bit = 8 * sizeof(_Part) - 1;
    static constexpr unsigned _tops = _ones << _top_bit;
    /// Flipping these bits maps the parts to unsigned ones in the same order.
    static constexpr unsigned _bias = _are_signed ? _tops : 0;

    /// Fills each part with its top bit.
    static __ON_DEVICE unsigned __spread(unsigned _a) { return __instruction<unsigned>("permute_bytes", _a, 0, _are_bytes ? 0xba98 : 0xbb99); }
    static __ON_DEVICE unsigned __choose(unsigned _mask, unsigned _a, unsigned _b) { return (_mask & _a) | (~_mask & _b); }

    static __ON_DEVICE unsigned __add(unsigned _a, unsigned _b) {
        if constexpr (_are_bytes) return ((_a & ~_tops) + (_b & ~_tops)) ^ ((_a ^ _b) & _tops);
        else return __ON_HALVES("add", _a, _b);
    }
    static __ON_DEVICE unsigned __subtract(unsigned _a, unsigned _b) {
        if constexpr (_are_bytes) return ((_a | _tops) - (_b & ~_tops)) ^ ((_a ^ ~_b) & _tops);
        else return __ON_HALVES("subtract", _a, _b);
    }

    // These two answer in the top bit of each part.
    static __ON_DEVICE unsigned __less(unsigned _a, unsigned _b) {
        return __choose(_a ^ _b, _are_signed ? _a : _b, ~((_a | _tops) - (_b & ~_tops)));
    }
    static __ON_DEVICE unsigned __differ(unsigned _a, unsigned _b) { return (((_a ^ _b) & ~_tops) + ~_tops) | (_a ^ _b); }

    static __ON_DEVICE unsigned __minimum(unsigned _a, unsigned _b) {
        if constexpr (_are_bytes) return __choose(__spread(__less(_a, _b)), _a, _b);
        else if constexpr (_are_signed) return __ON_HALVES("minimum_signed", _a, _b);
        else return __ON_HALVES("minimum_unsigned", _a, _b);
    }
    static __ON_DEVICE unsigned __maximum(unsigned _a, unsigned _b) {
        if constexpr (_are_bytes) return __choose(__spread(__less(_a, _b)), _b, _a);
        else if constexpr (_are_signed) return __ON_HALVES("maximum_signed", _a, _b);
        else return __ON_HALVES("maximum_unsigned", _a, _b);
    }

    static __ON_DEVICE unsigned __distance(unsigned _a, unsigned _b) {
        if constexpr (_are_bytes) return __instruction<unsigned>("byte_distances", _a ^ _bias, _b ^ _bias);
        else return __subtract(__maximum(_a, _b), __minimum(_a, _b));
    }
    static __ON_DEVICE unsigned __sum_of_distances(unsigned _a, unsigned _b) {
        if constexpr (_are_bytes) return __instruction<unsigned>("sad_bytes", _a ^ _bias, _b ^ _bias, 0);
        const unsigned _distances = __distance(_a, _b);
        return (_distances & 0xffff) + (_distances >> 16);
    }

    /// Where the top bit of `_overflows` is set, gives the end of the range on the side of `_a`.
    static __ON_DEVICE unsigned __saturate(unsigned _overflows, unsigned _a, unsigned _wrapped) {
        return __choose(__spread(_overflows), __spread(_a) ^ ~_tops, _wrapped);
    }
    static __ON_DEVICE unsigned __add_saturating(unsigned _a, unsigned _b) {
        const unsigned _sum = __add(_a, _b);
        if constexpr (_are_signed) return __saturate(~(_a ^ _b) & (_a ^ _sum), _a, _sum);
        else return _sum | __spread(__choose(_a ^ _b, ~_sum, _a));
    }
    static __ON_DEVICE unsigned __subtract_saturating(unsigned _a, unsigned _b) {
        const unsigned _difference = __subtract(_a, _b);
        if constexpr (_are_signed) return __saturate((_a ^ _b) & (_a ^ _difference), _a, _difference);
        else return _difference & ~__spread(__choose(_a ^ _b, _b, _difference));
    }

    static __ON_DEVICE unsigned __mean_rounded_down(unsigned _a, unsigned _b) {
        return (((_a ^ _bias) & (_b ^ _bias)) + (((_a ^ _b) & ~_ones) >> 1)) ^ _bias;
    }
    /// Halves round away from zero.
    static __ON_DEVICE unsigned __mean(unsigned _a, unsigned _b) {
        if constexpr (!_are_signed) return (_a | _b) - (((_a ^ _b) & ~_ones) >> 1);
        const unsigned _low = __mean_rounded_down(_a, _b);
        return _low + ((_a ^ _b) & _ones & ~(_low >> _top_bit));
    }
};

/// The same names for a word that is one number.
template <class _Word>
struct __whole_word {
    static __ON_DEVICE _Word __add(_Word _a, _Word _b) { return unsigned(_a) + unsigned(_b); }
    static __ON_DEVICE _Word __minimum(_Word _a, _Word _b) { return (min)(_a, _b); }
    static __ON_DEVICE _Word __maximum(_Word _a, _Word _b) { return (max)(_a, _b); }
};

} // namespace __stagesim

// They are templates so that a file that calls none does not pay for them.
#define __PACKED_AS(_name, _Part, ...)                                                                       \
    template <class _All = __stagesim::__parts<_Part>>                                                       \
    __ON_DEVICE unsigned _name(unsigned _a, unsigned _b = 0) { return __VA_ARGS__; }
#define __SIGNED(_name, ...) __PACKED_AS(_name##4, int8_t, __VA_ARGS__) __PACKED_AS(_name##2, int16_t, __VA_ARGS__)
#define __UNSIGNED(_name, ...) __PACKED_AS(_name##4, uint8_t, __VA_ARGS__) __PACKED_AS(_name##2, uint16_t, __VA_ARGS__)
#define __EITHER(_name, ...) __SIGNED(_name##s, __VA_ARGS__) __UNSIGNED(_name##u, __VA_ARGS__)
#define __COMPARISON(_kind, _name, ...)                                                                      \
    _kind(__vcmp##_name, _All::__spread(__VA_ARGS__)) _kind(__vset##_name, (__VA_ARGS__ & _All::_tops) >> _All::_top_bit)

__SIGNED(__vabs, _All::__distance(_a, 0))
__SIGNED(__vabsss, _All::__distance(_a, 0) ^ _All::__spread(_All::__distance(_a, 0)))
__SIGNED(__vneg, _All::__subtract(0, _a))
__SIGNED(__vnegss, _All::__subtract_saturating(0, _a))
__UNSIGNED(__vadd, _All::__add(_a, _b))
__UNSIGNED(__vsub, _All::__subtract(_a, _b))
__SIGNED(__vaddss, _All::__add_saturating(_a, _b))
__SIGNED(__vsubss, _All::__subtract_saturating(_a, _b))
__UNSIGNED(__vaddus, _All::__add_saturating(_a, _b))
__UNSIGNED(__vsubus, _All::__subtract_saturating(_a, _b))
__UNSIGNED(__vhaddu, _All::__mean_rounded_down(_a, _b))
__EITHER(__vavg, _All::__mean(_a, _b))
__EITHER(__vabsdiff, _All::__distance(_a, _b))
__EITHER(__vsad, _All::__sum_of_distances(_a, _b))
__EITHER(__vmax, _All::__maximum(_a, _b))
__EITHER(__vmin, _All::__minimum(_a, _b))
__COMPARISON(__UNSIGNED, eq, ~_All::__differ(_a, _b))
__COMPARISON(__UNSIGNED, ne, _All::__differ(_a, _b))
__COMPARISON(__EITHER, lt, _All::__less(_a, _b))
__COMPARISON(__EITHER, le, ~_All::__less(_b, _a))
__COMPARISON(__EITHER, gt, _All::__less(_b, _a))
__COMPARISON(__EITHER, ge, ~_All::__less(_a, _b))

#define __DPX(_name, _Word, _Kind, _first, _second, _last)                                                   \
    template <class _All = __stagesim::_Kind>                                                                \
    __ON_DEVICE _Word _name(_Word _a, _Word _b, _Word _c) { return _last(_All::_second(_All::_first(_a, _b), _c)); }
#define __RELU(...) _All::__maximum(__VA_ARGS__, 0)
#define __DPX_OF_EACH_TYPE(_name, _first, _second)                                                           \
    __DPX(_name##_s32, int, __whole_word<int>, _first, _second, )                                            \
    __DPX(_name##_s32_relu, int, __whole_word<int>, _first, _second, __RELU)                                 \
    __DPX(_name##_u32, unsigned, __whole_word<unsigned>, _first, _second, )                                  \
    __DPX(_name##_s16x2, unsigned, __parts<int16_t>, _first, _second, )                                      \
    __DPX(_name##_s16x2_relu, unsigned, __parts<int16_t>, _first, _second, __RELU)                           \
    __DPX(_name##_u16x2, unsigned, __parts<uint16_t>, _first, _second, )
/// These also tell whether the first operand won.
#define __DPX_TELLING(_which, _sign, _type, _Word, _Half)                                                    \
    template <class = void>                                                                                  \
    __ON_DEVICE _Word __vib##_which##_##_type##32(_Word _a, _Word _b, bool* _wins) {                         \
        *_wins = _a _sign _b;                                                                                \
        return (_which)(_a, _b);                                                                             \
    }                                                                                                        \
    template <class _All = __stagesim::__parts<_Half>>                                                       \
    __ON_DEVICE unsigned __vib##_which##_##_type##16x2(unsigned _a, unsigned _b, bool* _high_wins, bool* _low_wins) { \
        *_high_wins = _Half(_a >> 16) _sign _Half(_b >> 16);                                                 \
        *_low_wins = _Half(_a) _sign _Half(_b);                                                              \
        return _All::__##_which##imum(_a, _b);                                                               \
    }
#define __DPX_EXTREME(_which, _sign)                                                                         \
    __DPX_OF_EACH_TYPE(__vi##_which##3, __##_which##imum, __##_which##imum)                                  \
    __DPX_OF_EACH_TYPE(__viadd##_which, __add, __##_which##imum)                                             \
    __DPX_TELLING(_which, _sign, s, int, int16_t)                                                            \
    __DPX_TELLING(_which, _sign, u, unsigned, uint16_t)                                                      \
    __PACKED_AS(__vi##_which##_s16x2_relu, int16_t, __RELU(_All::__##_which##imum(_a, _b)))                  \
    __ON_DEVICE int __vi##_which##_s32_relu(int _a, int _b) { return (max)((_which)(_a, _b), 0); }

__DPX_EXTREME(max, >=)
__DPX_EXTREME(min, <=)
// clang-format on

#undef __COMPARISON
#undef __DPX
#undef __DPX_EXTREME
#undef __DPX_OF_EACH_TYPE
#undef __DPX_TELLING
#undef __EITHER
#undef __ON_HALVES
#undef __PACKED_AS
#undef __RELU
#undef __SIGNED
#undef __UNSIGNED
