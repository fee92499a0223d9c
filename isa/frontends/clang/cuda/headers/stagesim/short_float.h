// The functions of a 16-bit float and of a pair of them. It is included once for each such type, with
// `__Short`, `__Pair` and `__RawPair` as the types and `__SPELLING` as the word in the functions' names. The type gives the
// arithmetic that the card does on both halves at once, and is told when it works on the upper one.

#define __JOIN(_a, _b, _c) _a##_b##_c
#define __EXPAND_AND_JOIN(_a, _b, _c) __JOIN(_a, _b, _c)
#define __NAMED(_prefix, _suffix) __EXPAND_AND_JOIN(_prefix, __SPELLING, _suffix)

struct alignas(4) __Pair {
    __Short x, y;

    __Pair() = default;
    __ANYWHERE __Pair(__Short _x, __Short _y) : x(_x), y(_y) {}
    __ANYWHERE __Pair(__RawPair _raw) : x(__Short::__from_bits(_raw.x)), y(__Short::__from_bits(_raw.y)) {}

    __ANYWHERE operator __RawPair() const { return {x.__bits(), y.__bits()}; }
};

// clang-format off
__ANYWHERE __Short __NAMED(__float2, )(float _a) { return _a; }
__ANYWHERE __Short __NAMED(__float2, _rn)(float _a) { return _a; }
__ANYWHERE __Short __NAMED(__ushort2, _rn)(unsigned short _a) { return _a; }
__ANYWHERE __Short __NAMED(__double2, )(double _a) { return _a; }
__ANYWHERE __Short __NAMED(__int2, _rn)(int _a) { return _a; }
__ANYWHERE __Short __NAMED(__uint2, _rn)(unsigned _a) { return _a; }
__ANYWHERE __Short __NAMED(__short2, _rn)(short _a) { return _a; }
__ANYWHERE float __NAMED(__, 2float)(__Short _a) { return _a; }
__ANYWHERE int __NAMED(__, 2int_rn)(__Short _a) { return __float2int_rn(_a); }
__ANYWHERE int __NAMED(__, 2int_rz)(__Short _a) { return __float2int_rz(_a); }
__ANYWHERE int __NAMED(__, 2int_ru)(__Short _a) { return __float2int_ru(_a); }
__ANYWHERE int __NAMED(__, 2int_rd)(__Short _a) { return __float2int_rd(_a); }
__ANYWHERE unsigned __NAMED(__, 2uint_rn)(__Short _a) { return __float2uint_rn(_a); }
__ANYWHERE unsigned __NAMED(__, 2uint_rz)(__Short _a) { return __float2uint_rz(_a); }
__ANYWHERE short __NAMED(__, _as_short)(__Short _a) { return _a.__bits(); }
__ANYWHERE unsigned short __NAMED(__, _as_ushort)(__Short _a) { return _a.__bits(); }
__ANYWHERE __Short __NAMED(__short_as_, )(short _a) { return __Short::__from_bits(_a); }
__ANYWHERE __Short __NAMED(__ushort_as_, )(unsigned short _a) { return __Short::__from_bits(_a); }

__ANYWHERE __Pair __NAMED(make_, 2)(__Short _a, __Short _b) { return {_a, _b}; }
__ANYWHERE __Pair __NAMED(__halves2, 2)(__Short _a, __Short _b) { return {_a, _b}; }
__ANYWHERE __Pair __NAMED(__floats2, 2_rn)(float _a, float _b) { return {_a, __Short::__rounded<true>(_b)}; }
__ANYWHERE __Pair __NAMED(__float2, 2_rn)(float _a) { return {_a, __Short::__rounded<true>(_a)}; }
__ANYWHERE __Pair __NAMED(__float22, 2_rn)(float2 _a) { return {_a.x, __Short::__rounded<true>(_a.y)}; }
__ANYWHERE __Pair __NAMED(__NAMED(__, 2), 2)(__Short _a) { return {_a, _a}; }
__ANYWHERE __Pair __NAMED(__low2, 2)(__Pair _a) { return {_a.x, _a.x}; }
__ANYWHERE __Pair __NAMED(__high2, 2)(__Pair _a) { return {_a.y, _a.y}; }
__ANYWHERE __Pair __NAMED(__lows2, 2)(__Pair _a, __Pair _b) { return {_a.x, _b.x}; }
__ANYWHERE __Pair __NAMED(__highs2, 2)(__Pair _a, __Pair _b) { return {_a.y, _b.y}; }
__ANYWHERE __Pair __lowhigh2highlow(__Pair _a) { return {_a.y, _a.x}; }
__ANYWHERE float2 __NAMED(__, 22float2)(__Pair _a) { return {_a.x, _a.y}; }
__ANYWHERE __Short __NAMED(__low2, )(__Pair _a) { return _a.x; }
__ANYWHERE __Short __NAMED(__high2, )(__Pair _a) { return _a.y; }
__ANYWHERE float __low2float(__Pair _a) { return _a.x; }
__ANYWHERE float __high2float(__Pair _a) { return _a.y; }
__ANYWHERE bool __hisnan(__Short _a) { return _a.__number() != _a.__number(); }
__ANYWHERE int __hisinf(__Short _a) { return (float(_a) == INFINITY) - (float(_a) == -INFINITY); }
// clang-format on

#define __UNARY(_name, _pair_name, _opcode)                                                                  \
    __ANYWHERE __Short _name(__Short _a) {                                                                   \
        return __stagesim::__instruction<__Short::_Number>(#_opcode " approximate", _a.__number());          \
    }                                                                                                        \
    __ANYWHERE __Pair _pair_name(__Pair _a) {                                                                \
        return {_name(_a.x), _name(_a.y)};                                                                   \
    }

#define __BINARY(_name, _pair_name, _function)                                                               \
    __ANYWHERE __Short _name(__Short _a, __Short _b) {                                                       \
        return __Short::_function<false>(_a, _b);                                                            \
    }                                                                                                        \
    __ANYWHERE __Pair _pair_name(__Pair _a, __Pair _b) {                                                     \
        return {__Short::_function<false>(_a.x, _b.x), __Short::_function<true>(_a.y, _b.y)};                \
    }

#define __OPERATOR(_sign, _name, _pair_name, _function)                                                      \
    __BINARY(_name, _pair_name, _function)                                                                   \
    __BINARY(_name##_rn, _pair_name##_rn, _function)                                                         \
    __ANYWHERE __Short operator _sign(__Short _a, __Short _b) {                                              \
        return _name(_a, _b);                                                                                \
    }                                                                                                        \
    __ANYWHERE __Pair operator _sign(__Pair _a, __Pair _b) {                                                 \
        return _pair_name(_a, _b);                                                                           \
    }                                                                                                        \
    __ANYWHERE __Short& operator _sign##=(__Short & _a, __Short _b) {                                        \
        return _a = _name(_a, _b);                                                                           \
    }                                                                                                        \
    __ANYWHERE __Pair& operator _sign##=(__Pair & _a, __Pair _b) {                                           \
        return _a = _pair_name(_a, _b);                                                                      \
    }

#define __COMPARISON(_sign, _name)                                                                           \
    __ANYWHERE bool operator _sign(__Short _a, __Short _b) {                                                 \
        return _a.__number() _sign _b.__number();                                                            \
    }                                                                                                        \
    __ANYWHERE bool __h##_name(__Short _a, __Short _b) {                                                     \
        return _a _sign _b && !__hisnan(_a) && !__hisnan(_b);                                                \
    }                                                                                                        \
    __ANYWHERE __Pair __h##_name##2(__Pair _a, __Pair _b) {                                                  \
        return {int(__h##_name(_a.x, _b.x)), int(__h##_name(_a.y, _b.y))};                                   \
    }                                                                                                        \
    __ANYWHERE bool __hb##_name##2(__Pair _a, __Pair _b) {                                                   \
        return __h##_name(_a.x, _b.x) && __h##_name(_a.y, _b.y);                                             \
    }

#define __SHUFFLE(_name, _Lane)                                                                              \
    __ON_DEVICE __Short _name(unsigned _mask, __Short _value, _Lane _lane, int _width = warpSize) {          \
        return __Short::__from_bits(_name(_mask, unsigned{_value.__bits()}, _lane, _width));                 \
    }                                                                                                        \
    __ON_DEVICE __Pair _name(unsigned _mask, __Pair _value, _Lane _lane, int _width = warpSize) {            \
        const unsigned _bits =                                                                               \
            _name(_mask, unsigned{_value.y.__bits()} << 16 | _value.x.__bits(), _lane, _width);              \
        return {__Short::__from_bits(_bits), __Short::__from_bits(_bits >> 16)};                             \
    }

__UNARY(hceil, h2ceil, ceil)
__UNARY(hcos, h2cos, cos)
__UNARY(hexp, h2exp, exp)
__UNARY(hexp10, h2exp10, exp10)
__UNARY(hexp2, h2exp2, exp2)
__UNARY(hfloor, h2floor, floor)
__UNARY(hlog, h2log, log)
__UNARY(hlog10, h2log10, log10)
__UNARY(hlog2, h2log2, log2)
__UNARY(hrint, h2rint, rint)
__UNARY(hrsqrt, h2rsqrt, rsqrt)
__UNARY(hsin, h2sin, sin)
__UNARY(hsqrt, h2sqrt, sqrt)
__UNARY(htanh, h2tanh, tanh)
__UNARY(htanh_approx, h2tanh_approx, tanh)
__UNARY(htrunc, h2trunc, trunc)
__BINARY(__hmax, __hmax2, __maximum)
__BINARY(__hmin, __hmin2, __minimum)
__OPERATOR(+, __hadd, __hadd2, __sum)
__OPERATOR(-, __hsub, __hsub2, __difference)
__OPERATOR(*, __hmul, __hmul2, __product)
__OPERATOR(/, __hdiv, __h2div, __quotient)
__COMPARISON(==, eq)
__COMPARISON(!=, ne)
__COMPARISON(<, lt)
__COMPARISON(<=, le)
__COMPARISON(>, gt)
__COMPARISON(>=, ge)
__SHUFFLE(__shfl_sync, int)
__SHUFFLE(__shfl_up_sync, unsigned)
__SHUFFLE(__shfl_down_sync, unsigned)
__SHUFFLE(__shfl_xor_sync, int)

// clang-format off
__ANYWHERE __Short __hfma(__Short _a, __Short _b, __Short _c) { return __Short::__fma<false>(_a, _b, _c); }
__ANYWHERE __Pair __hfma2(__Pair _a, __Pair _b, __Pair _c) { return {__hfma(_a.x, _b.x, _c.x), __Short::__fma<true>(_a.y, _b.y, _c.y)}; }
__ANYWHERE __Short hrcp(__Short _a) { return __Short(1) / _a; }
__ANYWHERE __Pair h2rcp(__Pair _a) { return {hrcp(_a.x), hrcp(_a.y)}; }
__ANYWHERE __Short __habs(__Short _a) { return _a.__absolute(); }
__ANYWHERE __Pair __habs2(__Pair _a) { return {__habs(_a.x), __habs(_a.y)}; }
__ANYWHERE __Short __hneg(__Short _a) { return _a.__negated(); }
__ANYWHERE __Pair __hneg2(__Pair _a) { return {__hneg(_a.x), __hneg(_a.y)}; }
__ANYWHERE __Short operator-(__Short _a) { return __hneg(_a); }
__ANYWHERE __Pair operator-(__Pair _a) { return __hneg2(_a); }
__ANYWHERE __Short& operator++(__Short& _a) { return _a += __Short(1); }
__ANYWHERE __Short& operator--(__Short& _a) { return _a -= __Short(1); }
__ANYWHERE __Short operator++(__Short& _a, int) { const __Short _before = _a; ++_a; return _before; }
__ANYWHERE __Short operator--(__Short& _a, int) { const __Short _before = _a; --_a; return _before; }
__ANYWHERE bool operator==(__Pair _a, __Pair _b) { return __hbeq2(_a, _b); }
__ANYWHERE bool operator!=(__Pair _a, __Pair _b) { return _a.x != _b.x && _a.y != _b.y; }
__ANYWHERE __Short __hfma_relu(__Short _a, __Short _b, __Short _c) { return __Short::__rectified<false>(__hfma(_a, _b, _c)); }
__ANYWHERE __Pair __hfma2_relu(__Pair _a, __Pair _b, __Pair _c) {
    const __Pair _sums = __hfma2(_a, _b, _c);
    return {__Short::__rectified<false>(_sums.x), __Short::__rectified<true>(_sums.y)};
}
// The zero comes first, so that it also wins against minus zero.
__ANYWHERE __Short __saturated(__Short _a) { return __hmin(__hmax(__Short(0), _a), __Short(1)); }
__ANYWHERE __Pair __saturated(__Pair _a) { return __hmin2(__hmax2({0, 0}, _a), {1, 1}); }
__ANYWHERE __Short __hadd_sat(__Short _a, __Short _b) { return __saturated(_a + _b); }
__ANYWHERE __Short __hsub_sat(__Short _a, __Short _b) { return __saturated(_a - _b); }
__ANYWHERE __Short __hmul_sat(__Short _a, __Short _b) { return __saturated(_a * _b); }
__ANYWHERE __Short __hfma_sat(__Short _a, __Short _b, __Short _c) { return __saturated(__hfma(_a, _b, _c)); }
__ANYWHERE __Pair __hadd2_sat(__Pair _a, __Pair _b) { return __saturated(_a + _b); }
__ANYWHERE __Pair __hsub2_sat(__Pair _a, __Pair _b) { return __saturated(_a - _b); }
__ANYWHERE __Pair __hmul2_sat(__Pair _a, __Pair _b) { return __saturated(_a * _b); }
__ANYWHERE __Pair __hfma2_sat(__Pair _a, __Pair _b, __Pair _c) { return __saturated(__hfma2(_a, _b, _c)); }
// clang-format on

#undef __BINARY
#undef __COMPARISON
#undef __EXPAND_AND_JOIN
#undef __JOIN
#undef __NAMED
#undef __OPERATOR
#undef __Pair
#undef __RawPair
#undef __SHUFFLE
#undef __SPELLING
#undef __Short
#undef __UNARY
