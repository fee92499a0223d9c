// nvcuda::wmma, on PTX's instructions of that name.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

__ON_DEVICE float __float_to_tf32(float _value) {
    unsigned _bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(_bits) : "f"(_value));
    return __uint_as_float(_bits);
}

template <class _Number>
struct __stored {
    using type = _Number;
};

template <>
struct __stored<precision::tf32> {
    using type = float;
};

/// How many numbers each lane holds. A fragment of halves has room for the largest shape's.
template <class _Use, int _m, int _n, int _k, class _Number>
constexpr int __fragment_size() {
    if (__is_same(_Use, accumulator)) {
        return _m * _n / __stagesim::__warp_size;
    }
    return __is_same(_Number, __half) ? 16 : (__is_same(_Use, matrix_a) ? _m : _n) * _k / __stagesim::__warp_size;
}

template <class _Use, int _m, int _n, int _k, class _Number, class _Layout = void>
struct fragment {
    using element_type = typename __stored<_Number>::type;
    using storage_element_type = element_type;
    enum { num_elements = __fragment_size<_Use, _m, _n, _k, _Number>(), num_storage_elements = num_elements };

    __align__(4) element_type x[num_elements];
};

/// A fragment as the eight registers of the instructions. Smaller ones leave some unused.
template <class _Number>
struct __registers {
    unsigned _word[8];
};

template <>
struct __registers<double> {
    double _word[8];
};

template <class _Number, class _Fragment>
__ON_DEVICE __registers<_Number> __unpacked(const _Fragment& _fragment) {
    __registers<_Number> _all{};
    __builtin_memcpy(&_all, &_fragment, sizeof _fragment);
    return _all;
}

#define __EACH(_kind, _all)                                                                                  \
    _kind(_all._word[0]), _kind(_all._word[1]), _kind(_all._word[2]), _kind(_all._word[3]),                  \
        _kind(_all._word[4]), _kind(_all._word[5]), _kind(_all._word[6]), _kind(_all._word[7])
#define __SHAPE [m] "n"(_m), [n] "n"(_n), [k] "n"(_k)
#define __FIRST_EIGHT "{%0, %1, %2, %3, %4, %5, %6, %7}"

#define __LOAD(_matrix, _type, _kind)                                                                        \
    asm volatile("wmma.load." _matrix ".sync.aligned.m%[m]n%[n]k%[k]." _type " " __FIRST_EIGHT ", [%8], %9;" \
                 : __EACH("=" _kind, _all) : "l"(_from), "r"(_stride), __SHAPE)

#define __OPERAND(_Use, _Layout, _matrix, _Number, _type, _kind)                                             \
    template <int _m, int _n, int _k>                                                                        \
    __ON_DEVICE void load_matrix_sync(fragment<_Use, _m, _n, _k, _Number, _Layout>& _fragment,               \
                                      const __stored<_Number>::type* _from, unsigned _stride) {              \
        __registers<_Number> _all;                                                                           \
        __LOAD(_matrix, _type, _kind);                                                                       \
        __builtin_memcpy(&_fragment, &_all, sizeof _fragment);                                               \
    }

#define __OPERANDS(...)                                                                                      \
    __OPERAND(matrix_a, row_major, "a.row", __VA_ARGS__)                                                     \
    __OPERAND(matrix_a, col_major, "a.col", __VA_ARGS__)                                                     \
    __OPERAND(matrix_b, row_major, "b.row", __VA_ARGS__)                                                     \
    __OPERAND(matrix_b, col_major, "b.col", __VA_ARGS__)

__OPERANDS(__half, "f16", "r")
__OPERANDS(__nv_bfloat16, "bf16", "r")
__OPERANDS(precision::tf32, "tf32", "r")
__OPERANDS(signed char, "s8", "r")
__OPERANDS(unsigned char, "u8", "r")
__OPERANDS(double, "f64", "d")

#define __STORE(_layout, _type, _kind)                                                                       \
    asm volatile("wmma.store.d.sync.aligned." _layout ".m%[m]n%[n]k%[k]." _type " [%8], " __FIRST_EIGHT ", %9;" \
                 : : __EACH(_kind, _all), "l"(_to), "r"(_stride), __SHAPE)

#define __SUMS(_Number, _type, _kind)                                                                        \
    template <int _m, int _n, int _k>                                                                        \
    __ON_DEVICE void load_matrix_sync(fragment<accumulator, _m, _n, _k, _Number>& _fragment,                 \
                                      const _Number* _from, unsigned _stride, layout_t _layout) {            \
        __registers<_Number> _all;                                                                           \
        if (_layout == mem_row_major) {                                                                      \
            __LOAD("c.row", _type, _kind);                                                                   \
        } else {                                                                                             \
            __LOAD("c.col", _type, _kind);                                                                   \
        }                                                                                                    \
        __builtin_memcpy(&_fragment, &_all, sizeof _fragment);                                               \
    }                                                                                                        \
    template <int _m, int _n, int _k>                                                                        \
    __ON_DEVICE void store_matrix_sync(_Number* _to, const fragment<accumulator, _m, _n, _k, _Number>& _fragment, \
                                       unsigned _stride, layout_t _layout) {                                 \
        const auto _all = __unpacked<_Number>(_fragment);                                                    \
        if (_layout == mem_row_major) {                                                                      \
            __STORE("row", _type, _kind);                                                                    \
        } else {                                                                                             \
            __STORE("col", _type, _kind);                                                                    \
        }                                                                                                    \
    }

__SUMS(__half, "f16", "r")
__SUMS(float, "f32", "r")
__SUMS(int, "s32", "r")
__SUMS(double, "f64", "d")

#define __MULTIPLY(_types, _kind)                                                                            \
    asm volatile("wmma.mma.sync.aligned.row.col.m%[m]n%[n]k%[k]." _types " " __FIRST_EIGHT ", "              \
                 "{%8, %9, %10, %11, %12, %13, %14, %15}, {%16, %17, %18, %19, %20, %21, %22, %23}, "        \
                 "{%24, %25, %26, %27, %28, %29, %30, %31};"                                                 \
                 : __EACH("=" _kind, _all) : __EACH(_kind, _of_a), __EACH(_kind, _of_b), __EACH(_kind, _of_c), __SHAPE)

#define __PRODUCT(_Number, _Sum, _types, _kind)                                                              \
    template <int _m, int _n, int _k, class _LayoutOfA, class _LayoutOfB>                                    \
    __ON_DEVICE void mma_sync(fragment<accumulator, _m, _n, _k, _Sum>& _d,                                   \
                              const fragment<matrix_a, _m, _n, _k, _Number, _LayoutOfA>& _a,                 \
                              const fragment<matrix_b, _m, _n, _k, _Number, _LayoutOfB>& _b,                 \
                              const fragment<accumulator, _m, _n, _k, _Sum>& _c, bool _saturates = false) {  \
        const auto _of_a = __unpacked<_Number>(_a), _of_b = __unpacked<_Number>(_b);                         \
        const auto _of_c = __unpacked<_Sum>(_c);                                                             \
        __registers<_Sum> _all;                                                                              \
        if (__is_same(_Sum, int) && _saturates) {                                                            \
            __MULTIPLY(_types ".satfinite", _kind);                                                          \
        } else {                                                                                             \
            __MULTIPLY(_types, _kind);                                                                       \
        }                                                                                                    \
        __builtin_memcpy(&_d, &_all, sizeof _d);                                                             \
    }

__PRODUCT(__half, __half, "f16.f16", "r")
__PRODUCT(__half, float, "f32.f32", "r")
__PRODUCT(__nv_bfloat16, float, "f32.bf16.bf16.f32", "r")
__PRODUCT(precision::tf32, float, "f32.tf32.tf32.f32", "r")
__PRODUCT(signed char, int, "s32.s8.s8.s32", "r")
__PRODUCT(unsigned char, int, "s32.u8.u8.s32", "r")
__PRODUCT(double, double, "f64.f64.f64.f64", "d")

#undef __PRODUCT
#undef __MULTIPLY
#undef __SUMS
#undef __STORE
#undef __OPERANDS
#undef __OPERAND
#undef __LOAD
#undef __FIRST_EIGHT
#undef __SHAPE
#undef __EACH

/// Written without a loop, so that the fragment can stay in registers.
template <int _index = 0, class _Fragment>
__ON_DEVICE void fill_fragment(_Fragment& _fragment, const typename _Fragment::element_type& _value) {
    if constexpr (_index < _Fragment::num_elements) {
        _fragment.x[_index] = _value;
        fill_fragment<_index + 1>(_fragment, _value);
    }
}

} // namespace nvcuda::wmma
