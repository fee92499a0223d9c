#pragma once

#include <stagesim/dsl/value.hpp>

// Conversions and functions of numbers. They work on vectors component by component.
namespace stagesim::dsl {
namespace detail {

enum class Takes { numbers, integers, words, bfloats, floats, floats_approximately };

template <Takes takes, class... V>
auto function(std::string_view operation, Where where, V&&... values) {
    using T = Common<V...>;
    static_assert(
        takes != Takes::integers || type_of<T>.is_integer(),
        "stagesim: this function takes integers. Write cast<int>(x), or bit_cast<int>(x) for the bits.");
    static_assert(takes != Takes::words || (type_of<T>.is_integer() && sizeof(Component<T>) == sizeof(int)),
                  "stagesim: this function takes 32-bit integers. Write cast<uint>(x), or bit_cast<uint>(x) "
                  "for the bits.");
    static_assert(takes != Takes::bfloats || std::is_same_v<Component<T>, unsigned short>,
                  "stagesim: this function takes bfloat16 numbers as ushort. Write to_bfloat(x).");
    static_assert(takes < Takes::floats || type_of<T>.is_float(),
                  "stagesim: this function takes floats. Write cast<float>(n).");
    const bool is_approximate = takes == Takes::floats_approximately;
    return Value<T>(compute(operation, {As<T>(std::forward<V>(values), where)...}, where, is_approximate));
}

/// At least one argument must be a kernel value, so that a call on host constants goes to the C++ library.
template <class... V>
concept Arguments = (AnyValue<V> && ...) && (KernelValue<V> || ...);

} // namespace detail

/// C's cast. A float becomes an integer by saturating, and a scalar becomes a vector by repetition.
template <class T, detail::AnyValue V>
Value<T> cast(V&& value, Rounding rounding = Rounding::standard,
              detail::Where where = detail::Where::current()) {
    constexpr unsigned components = detail::components_of<detail::TypeOf<V>>;
    static_assert(components == 1 || components == detail::components_of<T>,
                  "stagesim: a cast keeps the number of components, as in cast<float4>(an_int4).");
    static_assert(!std::is_pointer_v<T>, "stagesim: for a pointer, write pointer_cast<float4>(p).");
    return Value<T>(detail::cast(detail::input(std::forward<V>(value), where), detail::type_of<T>, rounding));
}

/// The same bits as another type, like OpenCL's `as_uint`.
template <class T, detail::KernelValue V>
Value<T> bit_cast(V&& value, detail::Where where = detail::Where::current()) {
    static_assert(sizeof(T) == sizeof(detail::TypeOf<V>), "stagesim: bit_cast needs two types of one size.");
    return Value<T>(detail::reinterpret(detail::input(std::forward<V>(value), where), detail::type_of<T>));
}

/// `condition ? if_true : if_false`. A load written inside one arm happens only where that arm is chosen.
template <detail::AnyValue C, detail::AnyValue A, detail::AnyValue B>
auto select(C&& condition, A&& if_true, B&& if_false, detail::Where where = detail::Where::current()) {
    using T = detail::Common<A, B>;
    constexpr unsigned conditions = detail::components_of<detail::TypeOf<C>>;
    static_assert(conditions == 1 || conditions == detail::components_of<T>,
                  "stagesim: select takes the condition first: select(condition, if_true, if_false).");
    const detail::Type truth{detail::Scalar::boolean, conditions};
    return Value<T>(detail::choose(detail::input(std::forward<C>(condition), truth, where),
                                   detail::As<T>(std::forward<A>(if_true), where),
                                   detail::As<T>(std::forward<B>(if_false), where), where));
}

#define STAGESIM_UNARY(name, operation, takes)                                                               \
    template <detail::KernelValue A>                                                                         \
    auto name(A&& a, detail::Where where = detail::Where::current()) {                                       \
        return detail::function<detail::Takes::takes>(operation, where, std::forward<A>(a));                 \
    }
#define STAGESIM_BINARY(name, operation, takes)                                                              \
    template <class A, class B>                                                                              \
        requires detail::Arguments<A, B>                                                                     \
    auto name(A&& a, B&& b, detail::Where where = detail::Where::current()) {                                \
        return detail::function<detail::Takes::takes>(operation, where, std::forward<A>(a),                  \
                                                      std::forward<B>(b));                                   \
    }
#define STAGESIM_TERNARY(name, operation, takes)                                                             \
    template <class A, class B, class C>                                                                     \
        requires detail::Arguments<A, B, C>                                                                  \
    auto name(A&& a, B&& b, C&& c, detail::Where where = detail::Where::current()) {                         \
        return detail::function<detail::Takes::takes>(operation, where, std::forward<A>(a),                  \
                                                      std::forward<B>(b), std::forward<C>(c));               \
    }
#define STAGESIM_LIBRARY(name) STAGESIM_UNARY(name, #name, floats)
#define STAGESIM_NATIVE(name) STAGESIM_UNARY(native_##name, #name, floats_approximately)

// clang-format off
STAGESIM_UNARY(abs, "absolute", numbers)
STAGESIM_BINARY(min, "minimum", numbers)
STAGESIM_BINARY(max, "maximum", numbers)
STAGESIM_TERNARY(clamp, "clamp", numbers)
STAGESIM_TERNARY(mad, "multiply_add", numbers)

STAGESIM_UNARY(popcount, "population_count", integers)
STAGESIM_UNARY(clz, "leading_zeros", integers)
STAGESIM_UNARY(ctz, "trailing_zeros", integers)
STAGESIM_UNARY(reverse_bits, "reverse_bits", integers)
STAGESIM_BINARY(mul_hi, "multiply_high", integers)
STAGESIM_BINARY(rotate, "rotate_left", integers)

// The parts of a word. `dot4`, `dot2` and `sad` read them as signed unless an operand is unsigned.
STAGESIM_TERNARY(funnel_shift_left, "funnel_shift_left", words)
STAGESIM_TERNARY(funnel_shift_right, "funnel_shift_right", words)
STAGESIM_TERNARY(permute_bytes, "permute_bytes", words)
STAGESIM_TERNARY(dot4, "dot4", words)
STAGESIM_TERNARY(dot4_mixed, "dot4_mixed", words)
STAGESIM_TERNARY(dot2, "dot2", words)
STAGESIM_TERNARY(sad, "sad", words)
STAGESIM_TERNARY(sad_bytes, "sad_bytes", words)
STAGESIM_BINARY(byte_distances, "byte_distances", words)
STAGESIM_TERNARY(bfloat_fma, "bfloat_fma", bfloats)
STAGESIM_BINARY(bfloat_min, "bfloat_minimum", bfloats)
STAGESIM_BINARY(bfloat_max, "bfloat_maximum", bfloats)

STAGESIM_UNARY(fabs, "absolute", floats)
STAGESIM_BINARY(fmin, "minimum", floats)
STAGESIM_BINARY(fmax, "maximum", floats)
STAGESIM_BINARY(copysign, "copy_sign", floats)
STAGESIM_BINARY(pow, "pow", floats)
STAGESIM_BINARY(hypot, "hypot", floats)
STAGESIM_BINARY(atan2, "atan2", floats)
STAGESIM_BINARY(fmod, "fmod", floats)
STAGESIM_BINARY(remainder, "remainder", floats)
STAGESIM_BINARY(ldexp, "ldexp", floats)
STAGESIM_TERNARY(fma, "multiply_add", floats)
STAGESIM_LIBRARY(floor) STAGESIM_LIBRARY(ceil)  STAGESIM_LIBRARY(trunc) STAGESIM_LIBRARY(rint)
STAGESIM_LIBRARY(round) STAGESIM_LIBRARY(sqrt)  STAGESIM_LIBRARY(rsqrt) STAGESIM_LIBRARY(cbrt)
STAGESIM_LIBRARY(exp)   STAGESIM_LIBRARY(exp2)  STAGESIM_LIBRARY(exp10) STAGESIM_LIBRARY(expm1)
STAGESIM_LIBRARY(log)   STAGESIM_LIBRARY(log2)  STAGESIM_LIBRARY(log10) STAGESIM_LIBRARY(log1p)
STAGESIM_LIBRARY(logb)  STAGESIM_LIBRARY(sin)   STAGESIM_LIBRARY(cos)   STAGESIM_LIBRARY(tan)
STAGESIM_LIBRARY(asin)  STAGESIM_LIBRARY(acos)  STAGESIM_LIBRARY(atan)  STAGESIM_LIBRARY(sinh)
STAGESIM_LIBRARY(cosh)  STAGESIM_LIBRARY(tanh)  STAGESIM_LIBRARY(asinh) STAGESIM_LIBRARY(acosh)
STAGESIM_LIBRARY(atanh) STAGESIM_LIBRARY(erf)   STAGESIM_LIBRARY(erfc)  STAGESIM_LIBRARY(tgamma)
STAGESIM_LIBRARY(lgamma) STAGESIM_LIBRARY(sinpi) STAGESIM_LIBRARY(cospi) STAGESIM_LIBRARY(normcdf)
STAGESIM_LIBRARY(erfinv) STAGESIM_LIBRARY(erfcinv)

// The native_ functions give the same results, but are timed as the device's fast approximations.
STAGESIM_NATIVE(sqrt) STAGESIM_NATIVE(rsqrt) STAGESIM_NATIVE(exp) STAGESIM_NATIVE(exp2) STAGESIM_NATIVE(exp10)
STAGESIM_NATIVE(log)  STAGESIM_NATIVE(log2)  STAGESIM_NATIVE(log10)
STAGESIM_NATIVE(sin)  STAGESIM_NATIVE(cos)   STAGESIM_NATIVE(tan)
STAGESIM_BINARY(native_divide, "divide", floats_approximately)
STAGESIM_BINARY(native_powr, "pow", floats_approximately)

#undef STAGESIM_UNARY
#undef STAGESIM_BINARY
#undef STAGESIM_TERNARY
#undef STAGESIM_LIBRARY
#undef STAGESIM_NATIVE

    // clang-format on

    template <class A, class B>
    requires detail::Arguments<A, B>
auto isunordered(A&& a, B&& b, detail::Where where = detail::Where::current()) {
    using T = detail::Common<A, B>;
    return detail::Truth<T>(detail::compute(
        "unordered", {detail::As<T>(std::forward<A>(a), where), detail::As<T>(std::forward<B>(b), where)},
        where));
}

template <detail::KernelValue A>
auto isnan(A&& a, detail::Where where = detail::Where::current()) {
    return isunordered(std::forward<A>(a), 0, where);
}

/// Rounds floats to the nearest bfloat16, which is kept as its 16 bits.
template <detail::KernelValue V>
auto to_bfloat(V&& value, detail::Where where = detail::Where::current()) {
    using T = detail::TypeOf<V>;
    static_assert(std::is_same_v<detail::Component<T>, float>,
                  "stagesim: to_bfloat takes floats. Write cast<float>(x).");
    using Words = detail::VectorOf<unsigned, detail::components_of<T>>;
    using Shorts = detail::VectorOf<unsigned short, detail::components_of<T>>;
    return cast<Shorts>(detail::function<detail::Takes::words>(
                            "float_to_bfloat", where, bit_cast<Words>(std::forward<V>(value), where)),
                        Rounding::standard, where);
}

template <detail::KernelValue V>
auto from_bfloat(V&& bits, detail::Where where = detail::Where::current()) {
    using T = detail::TypeOf<V>;
    static_assert(std::is_same_v<detail::Component<T>, unsigned short>,
                  "stagesim: from_bfloat takes bfloat16 numbers as ushort. Write cast<ushort>(bits).");
    using Words = detail::VectorOf<unsigned, detail::components_of<T>>;
    using Floats = detail::VectorOf<float, detail::components_of<T>>;
    constexpr unsigned dropped_bits = 16;
    return bit_cast<Floats>(
        detail::function<detail::Takes::words>(
            "shift_left", where, cast<Words>(std::forward<V>(bits), Rounding::standard, where), dropped_bits),
        where);
}

/// Arithmetic that rounds in a chosen direction and is never fused, as in `Rounded(Rounding::up).add(a, b)`.
class Rounded {
public:
    explicit Rounded(Rounding rounding)
        : rounding_(rounding == Rounding::standard ? Rounding::nearest_even : rounding) {}

#define STAGESIM_ROUNDED(name)                                                                               \
    template <class A, class B>                                                                              \
    auto name(A&& a, B&& b, detail::Where where = detail::Where::current()) const {                          \
        return apply(#name, where, std::forward<A>(a), std::forward<B>(b));                                  \
    }
    STAGESIM_ROUNDED(add)
    STAGESIM_ROUNDED(subtract)
    STAGESIM_ROUNDED(multiply)
    STAGESIM_ROUNDED(divide)
#undef STAGESIM_ROUNDED

    template <class A>
    auto sqrt(A&& a, detail::Where where = detail::Where::current()) const {
        return apply("sqrt", where, std::forward<A>(a));
    }

    template <class A, class B, class C>
    auto fma(A&& a, B&& b, C&& c, detail::Where where = detail::Where::current()) const {
        return apply("multiply_add", where, std::forward<A>(a), std::forward<B>(b), std::forward<C>(c));
    }

private:
    template <class... V>
    auto apply(std::string_view operation, detail::Where where, V&&... values) const {
        using T = detail::Common<V...>;
        static_assert(std::is_floating_point_v<detail::Component<T>>,
                      "stagesim: Rounded takes floats or doubles. Write cast<float>(x).");
        return Value<T>(detail::compute(operation, {detail::As<T>(std::forward<V>(values), where)...}, where,
                                        false, rounding_));
    }

    Rounding rounding_;
};

/// A vector's components, added from first to last.
template <detail::KernelValue V>
auto sum_of(V&& vector, detail::Where where = detail::Where::current()) {
    using T = detail::Component<detail::TypeOf<V>>;
    return Value<T>(detail::fold("add", detail::input(std::forward<V>(vector), where)));
}

template <detail::KernelValue A, detail::KernelValue B>
auto dot(A&& a, B&& b, detail::Where where = detail::Where::current()) {
    return sum_of(
        detail::function<detail::Takes::numbers>("multiply", where, std::forward<A>(a), std::forward<B>(b)),
        where);
}

/// Whether any component of a vector is true. For the same test across lanes, see `vote_any`.
template <detail::KernelValue V>
Value<bool> any(V&& vector, detail::Where where = detail::Where::current()) {
    const detail::Type truth{detail::Scalar::boolean, detail::components_of<detail::TypeOf<V>>};
    return Value<bool>(detail::fold("bit_or", detail::input(std::forward<V>(vector), truth, where)));
}

template <detail::KernelValue V>
Value<bool> all(V&& vector, detail::Where where = detail::Where::current()) {
    const detail::Type truth{detail::Scalar::boolean, detail::components_of<detail::TypeOf<V>>};
    return Value<bool>(detail::fold("bit_and", detail::input(std::forward<V>(vector), truth, where)));
}

} // namespace stagesim::dsl
