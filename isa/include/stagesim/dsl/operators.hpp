#pragma once

#include <stagesim/dsl/operand.hpp>

namespace stagesim::dsl {

template <class T>
class Ref;
template <class T>
class StructRef;

namespace detail {

template <class T>
using Truth = Value<VectorOf<bool, components_of<T>>>;

template <class T>
struct Comparisons {
    using In = const Operand<T>&;

    friend Truth<T> operator==(In a, In b) { return Truth<T>(compute("equal", {a, b}, a.where)); }
    friend Truth<T> operator!=(In a, In b) { return Truth<T>(compute("not_equal", {a, b}, a.where)); }
    friend Truth<T> operator<(In a, In b) { return Truth<T>(compute("less", {a, b}, a.where)); }
    friend Truth<T> operator<=(In a, In b) { return Truth<T>(compute("less_equal", {a, b}, a.where)); }
    friend Truth<T> operator>(In a, In b) { return Truth<T>(compare_reversed("less", a, b)); }
    friend Truth<T> operator>=(In a, In b) { return Truth<T>(compare_reversed("less_equal", a, b)); }
};

template <class T>
Value<T> integer_operator(std::string_view operation, const Input& a, Input b) {
    static_assert(type_of<T>.is_integer(), "stagesim: % & | ^ ~ << and >> take integers. For floats there is "
                                           "fmod(a, b), and bit_cast<uint>(x) gives the bits.");
    b.type = a.type;
    return Value<T>(compute(operation, {a, b}, a.where));
}

/// The operators of numbers and their vectors. A value inherits those of the type that it is promoted to.
template <class T>
struct Operators : Comparisons<T> {
    using In = const Operand<T>&;
    using Multiplied = std::conditional_t<type_of<T>.is_float(), Product<T>, Value<T>>;

    friend Value<T> operator+(In a, In b) { return Value<T>(compute("add", {a, b}, a.where)); }
    friend Value<T> operator-(In a, In b) { return Value<T>(compute("subtract", {a, b}, a.where)); }
    friend Multiplied operator*(In a, In b) { return Multiplied(compute("multiply", {a, b}, a.where)); }
    friend Value<T> operator/(In a, In b) { return Value<T>(compute("divide", {a, b}, a.where)); }
    friend Value<T> operator-(In a) { return Value<T>(compute("negate", {a}, a.where)); }
    friend Value<T> operator%(In a, In b) { return integer_operator<T>("remainder", a, b); }
    friend Value<T> operator&(In a, In b) { return integer_operator<T>("bit_and", a, b); }
    friend Value<T> operator|(In a, In b) { return integer_operator<T>("bit_or", a, b); }
    friend Value<T> operator^(In a, In b) { return integer_operator<T>("bit_xor", a, b); }
    friend Value<T> operator~(In a) { return integer_operator<T>("bit_xor", a, input(-1, a.where)); }
    friend Value<T> operator<<(const Shifted<T>& a, const As<T>& b) {
        return integer_operator<T>("shift_left", a, b);
    }
    friend Value<T> operator>>(const Shifted<T>& a, const As<T>& b) {
        return integer_operator<T>("shift_right", a, b);
    }
};

template <>
struct Operators<event_t> {};

/// The type of `*pointer`.
template <class T>
using Place = std::conditional_t<(type_of<T>.scalar >= Scalar::mbarrier), StructRef<T>, Ref<T>>;

template <class T>
Place<T> place_at(const Input& pointer) {
    if constexpr (std::is_same_v<Place<T>, Ref<T>>) {
        return Ref<T>(dereference(pointer, element_of<T>()));
    } else {
        return StructRef<T>(convert(pointer));
    }
}

/// Wraps the result of one recorder call as a temporary operand of the next.
inline Input chained(Handle handle, Type type, Where where) {
    return {handle, 0, type, true, false, where};
}

template <class T>
struct Operators<T*> : Comparisons<T*> {
    using In = const Operand<T*>&;
    static constexpr std::int64_t stride = sizeof(T);

    friend Value<T*> operator+(In p, const Index& n) { return Value<T*>(advance(p, n, stride)); }
    friend Value<T*> operator-(In p, const Index& n) { return Value<T*>(advance(p, n, -stride)); }
    friend auto operator-(In p, In q) { return distance(p, q); }
    friend Place<T> operator*(In p) { return place_at<T>(p); }

private:
    template <class Result = Value<long>>
    static Result distance(Input p, Input q) {
        p.type = q.type = type_of<long>;
        const Input bytes = chained(compute("subtract", {p, q}, p.where), p.type, p.where);
        return Result(compute("divide", {bytes, input(stride, p.where)}, p.where));
    }
};

} // namespace detail
} // namespace stagesim::dsl
