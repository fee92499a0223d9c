#pragma once

#include <stagesim/dsl/recorder.hpp>

#include <utility>

// An operator cannot have a default argument, but the constructor of its parameter can: these parameter types
// are how each operation learns its source line. They also hold the rules of implicit conversion.
namespace stagesim::dsl {

template <class T>
class Value;
template <class T>
class Product;

namespace detail {

/// The base of every kernel value.
class Staged {
public:
    explicit Staged(Handle handle) : handle_(handle) {}
    friend Handle handle_of(const Staged& value) { return value.handle_; }

private:
    Handle handle_;
};

template <class V>
concept KernelValue = std::is_base_of_v<Staged, std::remove_cvref_t<V>>;

template <class V>
concept HostValue = std::is_arithmetic_v<std::remove_cvref_t<V>> || std::is_enum_v<std::remove_cvref_t<V>> ||
                    std::is_null_pointer_v<std::remove_cvref_t<V>>;

template <class V>
concept AnyValue = KernelValue<V> || HostValue<V>;

template <class V>
struct Underlying {
    using type = V;
};

template <KernelValue V>
struct Underlying<V> {
    using type = typename V::value_type;
};

/// The plain type of a kernel value or a host value: `float` for both `Var<float>&` and `const float&`.
template <class V>
using TypeOf = typename Underlying<std::remove_cvref_t<V>>::type;

template <class V>
concept PointerValue = KernelValue<V> && std::is_pointer_v<TypeOf<V>>;

template <class V>
concept IntegerValue = AnyValue<V> && type_of<TypeOf<V>>.is_integer() && components_of<TypeOf<V>> == 1;

template <class V>
using Pointee = std::remove_pointer_t<TypeOf<V>>;

template <AnyValue V>
Input input(V&& value, Type type, Where where) {
    Input result{{}, 0, type, false, false, where};
    if constexpr (KernelValue<V>) {
        result.handle = handle_of(value);
        result.is_temporary = !std::is_lvalue_reference_v<V> && result.handle.is_original;
        result.is_product = result.is_temporary && std::is_same_v<V, Product<TypeOf<V>>>;
    } else if constexpr (!std::is_null_pointer_v<TypeOf<V>>) {
        result.constant = static_cast<long double>(value);
    }
    return result;
}

/// An operand that keeps its own type.
template <AnyValue V>
Input input(V&& value, Where where) {
    return input(std::forward<V>(value), type_of<TypeOf<V>>, where);
}

/// Whether C's usual arithmetic conversions lead from one type to the other.
template <class From, class To>
consteval bool promotes() {
    constexpr Type from = type_of<From>;
    constexpr Type to = type_of<To>;
    if (!from.is_number() || !to.is_number()) {
        return std::is_convertible_v<From, To>;
    }
    return from.scalar <= to.scalar && (from.components == 1 || from.components == to.components);
}

template <class V, class T>
consteval void check_conversion() {
    constexpr Type from = type_of<TypeOf<V>>;
    constexpr Type to = type_of<T>;
    if constexpr (to == type_of<bool>) {
        static_assert(from.components == 1, "stagesim: a vector is not a condition. Write any(v) or all(v).");
    } else if constexpr (from.is_number() && to.is_number()) {
        static_assert(
            from.components == 1 || from.components == to.components,
            "stagesim: the numbers of components differ. Pick some with v.x() or v.swizzle<0, 1>().");
        static_assert(
            !(from.is_float() && to.is_integer()),
            "stagesim: a float meets an integer here. Write cast<float>(n) to compute in floats, or "
            "cast<int>(x) to drop the fraction.");
        static_assert(
            HostValue<V> || !to.is_float() || from.scalar <= to.scalar,
            "stagesim: this would round to a narrower float. Write cast<float>(x) or cast<half>(x).");
    } else {
        static_assert(std::is_convertible_v<TypeOf<V>, T>,
                      "stagesim: the types do not match. Convert with cast<T>(x) or pointer_cast<T>(p).");
    }
}

/// Any value, with its own type.
struct Any : Input {
    template <AnyValue V>
    Any(V&& value, Where line = Where::current()) : Input(input(std::forward<V>(value), line)) {}
};

/// Any integer, with its own type.
struct Index : Input {
    template <IntegerValue V>
    Index(V&& value, Where line = Where::current()) : Input(input(std::forward<V>(value), line)) {}
};

/// A value converted to T, as by an assignment.
template <class T>
struct As : Input {
    template <AnyValue V>
    As(V&& value, Where line = Where::current()) : Input(input(std::forward<V>(value), type_of<T>, line)) {
        check_conversion<V, T>();
    }

    As(std::initializer_list<Any> parts, Where line = Where::current())
        requires(components_of<T> > 1)
        : Input{{}, 0, type_of<T>, true, false, line} {
        // Extra parts are cut off after the first, which is enough to make the recorder report the error.
        Input copies[components_of<T> + 1];
        std::size_t count = 0;
        for (const Any& part : parts) {
            if (count <= components_of<T>) {
                copies[count++] = part;
            }
        }
        handle = concatenate(type, copies, count, line);
    }
};

/// An operand of arithmetic in T. Only widening converts to it, so mixed operands select the wider type.
template <class T>
struct Operand : Input {
    template <AnyValue V>
        requires((HostValue<V> && type_of<T>.is_number()) || promotes<TypeOf<V>, T>())
    Operand(V&& value, Where line = Where::current()) : Input(As<T>(std::forward<V>(value), line)) {}
};

/// The left operand of a shift. As in C, the right operand's type does not affect the result's.
template <class T>
struct Shifted : Input {
    template <KernelValue V>
        requires std::is_same_v<Promoted<TypeOf<V>>, T>
    Shifted(V&& value, Where line = Where::current()) : Input(As<T>(std::forward<V>(value), line)) {}
};

struct Condition : Input {
    template <AnyValue V>
    Condition(V&& value, Where line = Where::current()) : Input(As<bool>(std::forward<V>(value), line)) {}

    std::size_t recorded_so_far = position();
};

template <class First, class... Rest>
struct Widest {
    using type = First;
};

template <class A, class B, class... Rest>
struct Widest<A, B, Rest...> {
    // A host constant takes the type of the kernel value that it is combined with.
    static constexpr bool is_second =
        KernelValue<A> == KernelValue<B> ? promotes<TypeOf<A>, TypeOf<B>>() : KernelValue<B>;
    using type = typename Widest<std::conditional_t<is_second, B, A>, Rest...>::type;
};

/// The type in which a function of these arguments computes.
template <class... V>
using Common = TypeOf<typename Widest<V...>::type>;

} // namespace detail
} // namespace stagesim::dsl
