// The SIMD intrinsics, which take a word as four bytes or two halves.
#pragma once

#include <stagesim/integer_functions.h>

namespace __stagesim {

/// Combines each pair of parts as ints, and packs the results' low bits.
template <class _Part, class _Combine>
__ON_DEVICE unsigned __for_each_part(unsigned _a, unsigned _b, _Combine _combine) {
    constexpr unsigned _width = 8 * sizeof(_Part);
    unsigned _packed = 0;
#pragma unroll
    for (unsigned _shift = 0; _shift < 8 * sizeof(unsigned); _shift += _width) {
        _packed |= (_combine(_Part(_a >> _shift), _Part(_b >> _shift)) & ((1U << _width) - 1)) << _shift;
    }
    return _packed;
}

template <class _Part>
__ON_DEVICE int __clamp_to(int _value) {
    constexpr int _values = 1 << 8 * sizeof(_Part);
    constexpr int _lowest = __is_signed(_Part) ? -_values / 2 : 0;
    return (min)((max)(_value, _lowest), _lowest + _values - 1);
}

template <class _Part>
__ON_DEVICE unsigned __sum_of_parts(unsigned _packed) {
    const unsigned _halves = sizeof(_Part) == 1 ? (_packed & 0x00ff00ff) + (_packed >> 8 & 0x00ff00ff) : _packed;
    return (_halves & 0xffff) + (_halves >> 16);
}

} // namespace __stagesim

// They are templates so that a file that calls none does not pay for them. `_x` and `_y` are the parts.
#define __PACKED_AS(_name, _Type, ...)                                                                       \
    template <class _Part = _Type>                                                                           \
    __ON_DEVICE unsigned _name(unsigned _a, unsigned _b = 0) {                                               \
        return __VA_ARGS__;                                                                                  \
    }
#define __EACH(...) __stagesim::__for_each_part<_Part>(_a, _b, [](int _x, int _y) { return __VA_ARGS__; })
#define __SIGNED(_name, ...) __PACKED_AS(_name##4, int8_t, __VA_ARGS__) __PACKED_AS(_name##2, int16_t, __VA_ARGS__)
#define __UNSIGNED(_name, ...) __PACKED_AS(_name##4, uint8_t, __VA_ARGS__) __PACKED_AS(_name##2, uint16_t, __VA_ARGS__)
#define __EITHER(_name, ...) __SIGNED(_name##s, __VA_ARGS__) __UNSIGNED(_name##u, __VA_ARGS__)
#define __COMPARISON(_kind, _name, _sign)                                                                    \
    _kind(__vcmp##_name, __EACH(-(_x _sign _y))) _kind(__vset##_name, __EACH(int(_x _sign _y)))

// clang-format off
__SIGNED(__vabs, __EACH(abs(_x)))
__SIGNED(__vabsss, __EACH(__stagesim::__clamp_to<_Part>(abs(_x))))
__SIGNED(__vneg, __EACH(-_x))
__SIGNED(__vnegss, __EACH(__stagesim::__clamp_to<_Part>(-_x)))
__UNSIGNED(__vadd, __EACH(_x + _y))
__UNSIGNED(__vsub, __EACH(_x - _y))
__SIGNED(__vaddss, __EACH(__stagesim::__clamp_to<_Part>(_x + _y)))
__SIGNED(__vsubss, __EACH(__stagesim::__clamp_to<_Part>(_x - _y)))
__UNSIGNED(__vaddus, __EACH(__stagesim::__clamp_to<_Part>(_x + _y)))
__UNSIGNED(__vsubus, __EACH(__stagesim::__clamp_to<_Part>(_x - _y)))
__UNSIGNED(__vhaddu, __EACH((_x + _y) >> 1))
__EITHER(__vavg, __EACH((_x + _y + (_x + _y >= 0)) >> 1))
__EITHER(__vabsdiff, __EACH(abs(_x - _y)))
__EITHER(__vsad, __stagesim::__sum_of_parts<_Part>(__EACH(abs(_x - _y))))
__EITHER(__vmax, __EACH((max)(_x, _y)))
__EITHER(__vmin, __EACH((min)(_x, _y)))
__COMPARISON(__UNSIGNED, eq, ==)
__COMPARISON(__UNSIGNED, ne, !=)
__COMPARISON(__EITHER, lt, <)
__COMPARISON(__EITHER, le, <=)
__COMPARISON(__EITHER, gt, >)
__COMPARISON(__EITHER, ge, >=)
// clang-format on

#undef __COMPARISON
#undef __EACH
#undef __EITHER
#undef __PACKED_AS
#undef __SIGNED
#undef __UNSIGNED
