#pragma once

#include <stagesim/dsl/synchronization.hpp>

// Clusters: work-groups that run at the same time, and can reach each other's local memory.
namespace stagesim::dsl {

inline Value<int> cluster_id(unsigned dimension, detail::Where where = detail::Where::current()) {
    return Value<int>(detail::emit("cluster_id", detail::type_of<int>, {}, where, {.dimension = dimension}));
}

/// In work-groups.
inline Value<int> cluster_size(unsigned dimension, detail::Where where = detail::Where::current()) {
    return Value<int>(
        detail::emit("cluster_size", detail::type_of<int>, {}, where, {.dimension = dimension}));
}

/// The work-group's linear number within its cluster.
inline Value<int> cluster_rank(detail::Where where = detail::Where::current()) {
    return Value<int>(detail::emit("cluster_rank", detail::type_of<int>, {}, where));
}

/// `mapa`: the same place of a local array, in the cluster's work-group of this rank.
template <detail::PointerValue P>
auto in_rank(P&& pointer, const detail::As<int>& rank) {
    using Result = Pointer<detail::Pointee<P>>;
    return Result(detail::emit("cluster_address", detail::type_of<detail::TypeOf<P>>,
                               {detail::input(std::forward<P>(pointer), rank.where), rank}, rank.where));
}

inline void cluster_arrive(Order order = Order::release, detail::Where where = detail::Where::current()) {
    detail::perform("cluster_arrive", {}, where, {.order = order, .scope = Scope::cluster});
}

/// Waits until all work-items of the cluster have arrived.
inline void cluster_wait(detail::Where where = detail::Where::current()) {
    detail::perform("cluster_wait", {}, where, {.order = Order::acquire, .scope = Scope::cluster});
}

inline void cluster_barrier(detail::Where where = detail::Where::current()) {
    cluster_arrive(Order::release, where);
    cluster_wait(where);
}

} // namespace stagesim::dsl
