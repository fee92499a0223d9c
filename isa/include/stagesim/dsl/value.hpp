#pragma once

#include <stagesim/dsl/operators.hpp>

// The three kinds of object in a kernel: a Value never changes, a Var can be assigned to, and a Ref names an
// array element or a vector component within one statement.
namespace stagesim::dsl {

// clang-format off
#define STAGESIM_COMPOUND_ASSIGNMENTS(DEFINE)                                                                \
    DEFINE(+=, "add") DEFINE(-=, "subtract") DEFINE(*=, "multiply") DEFINE(/=, "divide")                     \
    DEFINE(%=, "remainder") DEFINE(&=, "bit_and") DEFINE(|=, "bit_or") DEFINE(^=, "bit_xor")                 \
    DEFINE(<<=, "shift_left") DEFINE(>>=, "shift_right")

#define STAGESIM_NAMED_COMPONENTS(DEFINE) DEFINE(x, 0) DEFINE(y, 1) DEFINE(z, 2) DEFINE(w, 3)
// clang-format on

namespace detail {

template <class T, unsigned... components>
struct SwizzleOf {
    static_assert(components_of<T> > 1 && ((components < components_of<T>) && ...),
                  "stagesim: this value has no such component.");
    using Plain = VectorOf<Component<T>, sizeof...(components)>;
    using type = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
};

template <class T, unsigned... components>
using Swizzled = typename SwizzleOf<T, components...>::type;

/// The right operand of `+=` and the other compound assignments.
template <class T>
using Step = std::conditional_t<std::is_pointer_v<T>, Index, As<Promoted<T>>>;

template <class T>
void update_place(Handle place, std::string_view operation, const Input& value) {
    if constexpr (std::is_pointer_v<T>) {
        constexpr std::int64_t stride = sizeof(std::remove_pointer_t<T>);
        update_pointer(place, operation, value, stride);
    } else {
        update(place, operation, value);
    }
}

template <class T>
void refuse_assignment() {
    static_assert(never<T>, "stagesim: this is a value, and values never change. Declare a variable instead, "
                            "as in Var<int> sum = 0; to store, name the element itself, as in a[i] = x.");
}

} // namespace detail

/// A number, a vector or a pointer that each work-item has, and that never changes. `auto` gives one.
template <class T>
class Value : public detail::Staged, public detail::Operators<detail::Promoted<T>> {
    static_assert(!std::is_const_v<T>, "stagesim: a Value is constant already. Write Value<int>.");
    static_assert(
        detail::type_of<T>.scalar < detail::Scalar::mbarrier,
        "stagesim: a struct or an mbarrier stays in memory. Read a member with p[i].member(&S::m).");
    using Where = detail::Where;

public:
    using value_type = T;

    explicit Value(detail::Handle handle) : Staged(handle) {}

    /// Copying a Var into a Value records what the variable holds at this point.
    Value(const Value& other, Where where = Where::current()) : Staged(copy_of(other, where)) {}

    template <detail::AnyValue V>
        requires(!std::is_base_of_v<Value, std::remove_cvref_t<V>>)
    Value(V&& other, Where where = Where::current())
        : Staged(detail::convert(detail::As<T>(std::forward<V>(other), where))) {}

    /// A vector from scalars and shorter vectors.
    Value(std::initializer_list<detail::Any> parts, Where where = Where::current())
        requires(detail::components_of<T> > 1)
        : Staged(detail::As<T>(parts, where).handle) {}

    auto operator[](const detail::Index& index) const&
        requires std::is_pointer_v<T>
    {
        using Element = std::remove_pointer_t<T>;
        return element<Element>(detail::input(*this, index.where), index);
    }

    /// This overload marks the pointer as a temporary of the expression that indexes it.
    auto operator[](const detail::Index& index) &&
        requires std::is_pointer_v<T>
    {
        using Element = std::remove_pointer_t<T>;
        return element<Element>(detail::input(std::move(*this), index.where), index);
    }

    template <unsigned... components>
    auto swizzle(Where where = Where::current()) const& {
        using Result = Value<detail::Swizzled<T, components...>>;
        return Result(detail::swizzle(detail::input(*this, where), {components...}));
    }

    template <unsigned... components>
    auto swizzle(Where where = Where::current()) && {
        using Result = Value<detail::Swizzled<T, components...>>;
        return Result(detail::swizzle(detail::input(std::move(*this), where), {components...}));
    }

#define STAGESIM_DEFINE(name, component)                                                                     \
    auto name(Where where = Where::current()) const& { return swizzle<component>(where); }                   \
    auto name(Where where = Where::current())&& {                                                            \
        return std::move(*this).template swizzle<component>(where);                                          \
    }
    STAGESIM_NAMED_COMPONENTS(STAGESIM_DEFINE)
#undef STAGESIM_DEFINE

    /// A component by number, for C++ loops.
    auto s(unsigned component, Where where = Where::current()) const {
        return Value<detail::Swizzled<T, 0>>(detail::swizzle(detail::input(*this, where), {component}));
    }

    // The operators below exist only to turn a misuse into a helpful compile error.
    explicit operator bool() const {
        static_assert(
            detail::never<T>,
            "stagesim: C++ cannot decide on a kernel value, which differs between work-items. Write "
            "If(c), While(c), For(i, 0, n) or select(c, a, b) for if, while, for and ?:.");
        return false;
    }

    template <class Number>
        requires std::is_arithmetic_v<Number>
    explicit operator Number() const {
        static_assert(
            detail::never<Number>,
            "stagesim: a kernel value is not known to the host. To convert it, write cast<float>(x).");
        return {};
    }

    void operator=(const Value&) {
        detail::refuse_assignment<T>();
    } // NOLINT(bugprone-unhandled-self-assignment)
    void operator++() { detail::refuse_assignment<T>(); }
    void operator++(int) { detail::refuse_assignment<T>(); }
    void operator--() { detail::refuse_assignment<T>(); }
    void operator--(int) { detail::refuse_assignment<T>(); }
#define STAGESIM_DEFINE(symbol, operation)                                                                   \
    void operator symbol(const detail::Any&) { detail::refuse_assignment<T>(); }
    STAGESIM_COMPOUND_ASSIGNMENTS(STAGESIM_DEFINE)
#undef STAGESIM_DEFINE

private:
    static detail::Handle copy_of(const Value& other, Where where) {
        detail::Handle handle = handle_of(other);
        if (handle.is_variable) {
            return detail::convert(detail::input(other, where));
        }
        handle.is_original = false;
        return handle;
    }

    template <class Element>
    static auto element(const detail::Input& pointer, const detail::Index& index) {
        const detail::Handle address = detail::subscript(pointer, index, sizeof(Element));
        return detail::place_at<Element>(detail::chained(address, pointer.type, index.where));
    }
};

/// A pointer into any memory. It remembers its array.
template <class T>
using Pointer = Value<T*>;

/// The result of multiplying floats. Added to something within the same expression, it makes one fma.
template <class T>
class Product : public Value<T> {
public:
    explicit Product(detail::Handle handle) : Value<T>(handle) {}

    using Value<T>::operator=;
    Product operator-() && {
        return Product(detail::compute("negate", {detail::input(std::move(*this), {})}, {}));
    }
};

/// An element of memory or a component of a variable. Once given a name, as in `auto x = a[i]`, it is just
/// the value that was read on that line, and cannot be assigned to.
template <class T>
class Ref : public Value<std::remove_cv_t<T>> {
    using Plain = std::remove_cv_t<T>;
    using Where = detail::Where;

public:
    explicit Ref(detail::Handle handle) : Value<Plain>(handle) {}
    Ref(const Ref&) = default;

    void operator=(const detail::As<Plain>& value) && { detail::assign(writable(), value); }
    void operator=(const detail::As<Plain>&) & { detail::refuse_assignment<T>(); }
    void operator=(const Ref&) & {
        detail::refuse_assignment<T>();
    } // NOLINT(bugprone-unhandled-self-assignment)

#define STAGESIM_DEFINE(symbol, operation)                                                                   \
    void operator symbol(const detail::Step<Plain>& value)&& {                                               \
        detail::update_place<Plain>(writable(), operation, value);                                           \
    }                                                                                                        \
    void operator symbol(const detail::Any&)& { detail::refuse_assignment<T>(); }
    STAGESIM_COMPOUND_ASSIGNMENTS(STAGESIM_DEFINE)
#undef STAGESIM_DEFINE

    void operator++() && { step("add"); }
    void operator++(int) && { step("add"); }
    void operator--() && { step("subtract"); }
    void operator--(int) && { step("subtract"); }

    Pointer<T> operator&() && { return Pointer<T>(detail::address_of(handle_of(*this))); }

    template <unsigned... components>
    auto swizzle(Where where = Where::current()) && {
        return Ref<detail::Swizzled<T, components...>>(
            detail::part_of(handle_of(*this), {components...}, where));
    }

    template <unsigned... components>
    auto swizzle(Where where = Where::current()) const& {
        return Value<Plain>::template swizzle<components...>(where);
    }

#define STAGESIM_DEFINE(name, component)                                                                     \
    auto name(Where where = Where::current()) const& { return swizzle<component>(where); }                   \
    auto name(Where where = Where::current())&& {                                                            \
        return std::move(*this).template swizzle<component>(where);                                          \
    }
    STAGESIM_NAMED_COMPONENTS(STAGESIM_DEFINE)
#undef STAGESIM_DEFINE

    auto s(unsigned component, Where where = Where::current()) const& {
        return Value<Plain>::s(component, where);
    }
    auto s(unsigned component, Where where = Where::current()) && {
        return Ref<detail::Swizzled<T, 0>>(detail::part_of(handle_of(*this), {component}, where));
    }

private:
    detail::Handle writable() const {
        static_assert(!std::is_const_v<T>,
                      "stagesim: this buffer is const, so the kernel cannot store to it. Declare it as "
                      "Global<float> rather than Global<const float> or Constant<float>.");
        return handle_of(*this);
    }

    void step(std::string_view operation) {
        detail::update_place<Plain>(writable(), operation, detail::Step<Plain>(1, {}));
    }
};

/// A struct or an mbarrier in memory.
template <class T>
class StructRef {
public:
    explicit StructRef(detail::Handle address) : address_(address) {}

    Pointer<T> operator&() const { return Pointer<T>(address_); }

    /// Accesses a member, as in `particles[i].member(&Particle::mass)`. An array member gives a pointer to
    /// its first element.
    template <class Member, class Struct>
    auto member(Member Struct::* field, detail::Where where = detail::Where::current()) const {
        static_assert(std::is_same_v<Struct, std::remove_cv_t<T>>,
                      "stagesim: that is another struct's member.");
        using Plain = std::remove_all_extents_t<Member>;
        using Element = std::conditional_t<std::is_const_v<T>, const Plain, Plain>;
        const Struct sample{};
        const auto offset =
            reinterpret_cast<const char*>(&(sample.*field)) - reinterpret_cast<const char*>(&sample);
        const detail::Input base{address_, 0, detail::type_of<T*>, false, false, where};
        const detail::Handle address = detail::select_member(
            base, {offset, std::is_array_v<Member> ? sizeof(Member) : 0, sizeof(Plain), sizeof(Struct)});
        if constexpr (std::is_array_v<Member>) {
            return Pointer<Element>(address);
        } else {
            return detail::place_at<Element>(detail::chained(address, base.type, where));
        }
    }

private:
    detail::Handle address_;
};

/// A variable of each work-item. A copy is a new variable, as in C.
template <class T>
class Var : public Value<T> {
    using Where = detail::Where;

    /// The operand of `++` and `--`.
    struct Counter {
        Counter(Var& counted, Where line = Where::current()) : variable(counted), where(line) {}

        void step(std::string_view operation) const {
            detail::update_place<T>(handle_of(variable), operation, detail::Step<T>(1, where));
        }

        Value<T> step_later(std::string_view operation) const {
            Value<T> before(variable, where);
            step(operation);
            return before;
        }

        Var& variable;
        Where where;
    };

public:
    /// Declares an uninitialised variable. Using it before it is assigned is reported as a finding.
    Var(Where where = Where::current())
        : Value<T>(detail::declare_variable(detail::type_of<T>, nullptr, where)) {}
    Var(const Var& other, Where where = Where::current()) : Value<T>(declare({other, where}, where)) {}

    template <detail::AnyValue V>
    Var(V&& initial, Where where = Where::current())
        : Value<T>(declare(detail::As<T>(std::forward<V>(initial), where), where)) {}

    Var(std::initializer_list<detail::Any> parts, Where where = Where::current())
        requires(detail::components_of<T> > 1)
        : Value<T>(declare(detail::As<T>(parts, where), where)) {}

    Var& operator=(const detail::As<T>& value) & {
        detail::assign(handle_of(*this), value);
        return *this;
    }
    /// Keeps the compiler's own copy assignment, which has no source line, from being chosen.
    void operator=(const Var&) && = delete;

#define STAGESIM_DEFINE(symbol, operation)                                                                   \
    void operator symbol(const detail::Step<T>& value) {                                                     \
        detail::update_place<T>(handle_of(*this), operation, value);                                         \
    }
    STAGESIM_COMPOUND_ASSIGNMENTS(STAGESIM_DEFINE)
#undef STAGESIM_DEFINE

    // These hide Value's `++` and `--`, which are compile errors, so that the friends below are chosen.
    void operator++() && = delete;
    void operator--() && = delete;
    friend void operator++(const Counter& counter) { counter.step("add"); }
    friend void operator--(const Counter& counter) { counter.step("subtract"); }
    friend Value<T> operator++(const Counter& counter, int) { return counter.step_later("add"); }
    friend Value<T> operator--(const Counter& counter, int) { return counter.step_later("subtract"); }

    template <unsigned... components>
    auto swizzle(Where where = Where::current()) {
        return Ref<detail::Swizzled<T, components...>>(
            detail::part_of(handle_of(*this), {components...}, where));
    }

    template <unsigned... components>
    auto swizzle(Where where = Where::current()) const {
        return Value<T>::template swizzle<components...>(where);
    }

#define STAGESIM_DEFINE(name, component)                                                                     \
    auto name(Where where = Where::current()) { return swizzle<component>(where); }                          \
    auto name(Where where = Where::current()) const { return swizzle<component>(where); }
    STAGESIM_NAMED_COMPONENTS(STAGESIM_DEFINE)
#undef STAGESIM_DEFINE

    auto s(unsigned component, Where where = Where::current()) const { return Value<T>::s(component, where); }
    auto s(unsigned component, Where where = Where::current()) {
        return Ref<detail::Swizzled<T, 0>>(detail::part_of(handle_of(*this), {component}, where));
    }

private:
    static detail::Handle declare(const detail::As<T>& initial, Where where) {
        return detail::declare_variable(detail::type_of<T>, &initial, where);
    }
};

template <detail::AnyValue V>
Var(V&&) -> Var<detail::TypeOf<V>>;

#undef STAGESIM_COMPOUND_ASSIGNMENTS
#undef STAGESIM_NAMED_COMPONENTS

// As in C, the right operand runs only if the left one does not decide the result. Each overload takes one
// kernel value without conversion, so that it is a better match than C++'s built-in operator.
#define STAGESIM_DEFINE(symbol, is_and)                                                                      \
    template <detail::KernelValue Right>                                                                     \
    Value<bool> operator symbol(const detail::Condition & left, Right && right) {                            \
        const detail::As<bool> second(std::forward<Right>(right), left.where);                               \
        return Value<bool>(detail::short_circuit(is_and, left, left.recorded_so_far, second));               \
    }                                                                                                        \
    template <detail::AnyValue Left, detail::AnyValue Right>                                                 \
        requires(detail::KernelValue<Left> != detail::KernelValue<Right>)                                    \
    Value<bool> operator symbol(Left && left, Right && right) {                                              \
        const detail::As<bool> first(std::forward<Left>(left), {});                                          \
        const detail::As<bool> second(std::forward<Right>(right), {});                                       \
        return Value<bool>(detail::short_circuit(is_and, first, detail::position(), second));                \
    }
STAGESIM_DEFINE(&&, true)
STAGESIM_DEFINE(||, false)
#undef STAGESIM_DEFINE

template <detail::KernelValue V>
Value<bool> operator!(V&& value) {
    return detail::integer_operator<bool>("bit_xor", detail::As<bool>(std::forward<V>(value), {}),
                                          detail::input(true, {}));
}

/// A shifted constant keeps its own type: `1UL << n` has 64 bits.
template <detail::HostValue Number>
    requires std::is_integral_v<Number>
Value<detail::Promoted<Number>> operator<<(Number number, const detail::Index& count) {
    using T = detail::Promoted<Number>;
    return detail::integer_operator<T>("shift_left", detail::As<T>(number, count.where), count);
}

template <detail::HostValue Number>
    requires std::is_integral_v<Number>
Value<detail::Promoted<Number>> operator>>(Number number, const detail::Index& count) {
    using T = detail::Promoted<Number>;
    return detail::integer_operator<T>("shift_right", detail::As<T>(number, count.where), count);
}

} // namespace stagesim::dsl
