#pragma once

#include <stagesim/dsl/arrays.hpp>

// Each atomic takes a pointer, as in `atomic_add(&bins[k], 1)`, and returns the old value.
namespace stagesim::dsl {
namespace detail {

template <class P>
Options atomic_options(std::string_view operation, Order order, Scope scope) {
    static_assert(type_of<Stored<P>>.is_number() && components_of<Stored<P>> == 1,
                  "stagesim: an atomic works on one number. Take a component's address, as in &v[i].x().");
    return {.operation = operation, .order = order, .scope = scope, .alignment = sizeof(Stored<P>)};
}

template <class P, class... Values>
Value<Stored<P>> atomic(const Options& options, Where where, P&& pointer, const Values&... values) {
    const Input address = input(std::forward<P>(pointer), where);
    return Value<Stored<P>>(emit("atomic", type_of<Stored<P>>, {address, values...}, where, options));
}

} // namespace detail

#define STAGESIM_DEFINE(name, operation)                                                                     \
    template <detail::PointerValue P>                                                                        \
    auto name(P&& pointer, const detail::As<detail::Stored<P>>& value, Order order = Order::relaxed,         \
              Scope scope = Scope::device, detail::Where where = detail::Where::current()) {                 \
        detail::require_writable<P>();                                                                       \
        const detail::Options options = detail::atomic_options<P>(operation, order, scope);                  \
        return detail::atomic(options, where, std::forward<P>(pointer), value);                              \
    }
STAGESIM_DEFINE(atomic_add, "add")
STAGESIM_DEFINE(atomic_sub, "subtract")
STAGESIM_DEFINE(atomic_min, "minimum")
STAGESIM_DEFINE(atomic_max, "maximum")
STAGESIM_DEFINE(atomic_and, "bit_and")
STAGESIM_DEFINE(atomic_or, "bit_or")
STAGESIM_DEFINE(atomic_xor, "bit_xor")
STAGESIM_DEFINE(atomic_exchange, "exchange")
// CUDA's atomicInc and atomicDec, which wrap at the value given.
STAGESIM_DEFINE(atomic_inc_wrap, "increment_wrap")
STAGESIM_DEFINE(atomic_dec_wrap, "decrement_wrap")
#undef STAGESIM_DEFINE

template <detail::PointerValue P>
auto atomic_compare_exchange(P&& pointer, const detail::As<detail::Stored<P>>& expected,
                             const detail::As<detail::Stored<P>>& desired, Order order = Order::relaxed,
                             Scope scope = Scope::device, Order on_failure = Order::acquire,
                             detail::Where where = detail::Where::current()) {
    detail::require_writable<P>();
    detail::Options options = detail::atomic_options<P>("compare_exchange", order, scope);
    options.fails_relaxed = on_failure == Order::relaxed;
    return detail::atomic(options, where, std::forward<P>(pointer), desired, expected);
}

template <detail::PointerValue P>
auto atomic_load(P&& pointer, Order order = Order::relaxed, Scope scope = Scope::device,
                 detail::Where where = detail::Where::current()) {
    return detail::atomic(detail::atomic_options<P>("load", order, scope), where, std::forward<P>(pointer));
}

template <detail::PointerValue P>
void atomic_store(P&& pointer, const detail::As<detail::Stored<P>>& value, Order order = Order::relaxed,
                  Scope scope = Scope::device, detail::Where where = detail::Where::current()) {
    detail::require_writable<P>();
    detail::perform("atomic", {detail::input(std::forward<P>(pointer), where), value}, where,
                    detail::atomic_options<P>("store", order, scope));
}

} // namespace stagesim::dsl
