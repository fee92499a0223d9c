#pragma once

#include <stagesim/dsl/work_items.hpp>

namespace stagesim::dsl {

/// A work-group barrier. Every work-item of the group must reach it.
inline void barrier(Fence fence = Fence::all, detail::Where where = detail::Where::current()) {
    detail::perform("barrier", {detail::input(static_cast<int>(fence), where)}, where);
}

/// A barrier that counts the work-items whose condition holds, as `__syncthreads_count` does.
inline Value<int> barrier_count(const detail::Condition& condition) {
    return Value<int>(detail::emit("barrier_count", detail::type_of<int>, {condition}, condition.where));
}

/// A barrier of the whole launch, which orders all memory: CUDA's `this_grid().sync()`.
void grid_barrier(detail::Where where = detail::Where::current());

/// `__syncwarp`.
inline void wavefront_barrier(const detail::Mask& mask = all_lanes,
                              detail::Where where = detail::Where::current()) {
    detail::perform("wavefront_barrier", {mask}, where);
}

/// OpenCL's `sub_group_barrier`.
inline void wavefront_barrier(Fence fence, detail::Where where = detail::Where::current()) {
    detail::perform("wavefront_barrier",
                    {detail::input(all_lanes, where), detail::input(static_cast<int>(fence), where)}, where);
}

/// Whether a wavefront's lanes may reach a named barrier on different lines, as for PTX's `barrier.sync`, or
/// must reach it together, as for `bar.sync`.
enum class Lanes : std::uint8_t { may_diverge, aligned };

/// `items` work-items take part, or the whole group if it is 0.
inline void named_barrier_sync(const detail::As<int>& name, const detail::As<int>& items = 0,
                               Lanes lanes = Lanes::may_diverge) {
    detail::perform("named_barrier_sync", {name, items}, name.where, {.is_aligned = lanes == Lanes::aligned});
}

inline Value<int> named_barrier_count(const detail::As<int>& name, const detail::As<int>& items,
                                      const detail::Condition& condition, Lanes lanes = Lanes::may_diverge) {
    return Value<int>(detail::emit("named_barrier_sync", detail::type_of<int>, {name, items, condition},
                                   name.where, {.is_aligned = lanes == Lanes::aligned}));
}

inline void named_barrier_arrive(const detail::As<int>& name, const detail::As<int>& items,
                                 Lanes lanes = Lanes::may_diverge) {
    detail::perform("named_barrier_arrive", {name, items}, name.where,
                    {.is_aligned = lanes == Lanes::aligned});
}

/// Orders this work-item's accesses without waiting for other work-items. By default it is `__threadfence`.
inline void fence(Fence memory = Fence::all, Order order = Order::sequentially_consistent,
                  Scope scope = Scope::device, detail::Where where = detail::Where::current()) {
    detail::perform("fence", {detail::input(static_cast<int>(memory), where)}, where,
                    {.order = order, .scope = scope});
}

/// Orders ordinary accesses to one address space, or to all, before later bulk copies.
inline void fence_proxy_async(Space space = Space::generic, detail::Where where = detail::Where::current()) {
    detail::perform("fence_proxy_async", {}, where, {.space = space});
}

/// Holds the wavefront until its writes are acknowledged.
inline void wait_ack(detail::Where where = detail::Where::current()) {
    detail::perform("wait_ack", {}, where);
}

// PTX's mbarrier: declare `Local<mbarrier_t> ready("ready")`, and pass it or `&ready[stage]`.
namespace detail {
using Mbarrier = As<mbarrier_t*>;

inline Options in_group(Order order) {
    return {.order = order, .scope = Scope::work_group};
}
} // namespace detail

inline void mbarrier_init(const detail::Mbarrier& mbarrier, const detail::As<int>& arrivals) {
    detail::perform("mbarrier_init", {mbarrier, arrivals}, mbarrier.where);
}

inline void mbarrier_invalidate(const detail::Mbarrier& mbarrier) {
    detail::perform("mbarrier_invalidate", {mbarrier}, mbarrier.where);
}

/// Returns a token for the current phase.
inline Value<ulong> mbarrier_arrive(const detail::Mbarrier& mbarrier, const detail::As<int>& count = 1,
                                    Order order = Order::release) {
    return Value<ulong>(detail::emit("mbarrier_arrive", detail::type_of<ulong>, {mbarrier, count},
                                     mbarrier.where, detail::in_group(order)));
}

/// PTX's `.noComplete`: an arrival that promises not to be the phase's last.
inline Value<ulong> mbarrier_arrive_no_complete(const detail::Mbarrier& mbarrier,
                                                const detail::As<int>& count = 1) {
    detail::Options options = detail::in_group(Order::release);
    options.must_not_complete = true;
    return Value<ulong>(
        detail::emit("mbarrier_arrive", detail::type_of<ulong>, {mbarrier, count}, mbarrier.where, options));
}

/// Adds `bytes` to the transaction count that the phase expects from bulk copies, then arrives.
inline Value<ulong> mbarrier_arrive_expect(const detail::Mbarrier& mbarrier, const detail::As<int>& bytes,
                                           Order order = Order::release) {
    return Value<ulong>(detail::emit("mbarrier_arrive", detail::type_of<ulong>,
                                     {mbarrier, detail::input(1, mbarrier.where), bytes}, mbarrier.where,
                                     detail::in_group(order)));
}

/// Arrives, and takes no part in later phases.
inline Value<ulong> mbarrier_arrive_drop(const detail::Mbarrier& mbarrier, const detail::As<int>& count = 1,
                                         Order order = Order::release) {
    return Value<ulong>(detail::emit("mbarrier_arrive_drop", detail::type_of<ulong>, {mbarrier, count},
                                     mbarrier.where, detail::in_group(order)));
}

inline void mbarrier_expect(const detail::Mbarrier& mbarrier, const detail::As<int>& bytes) {
    detail::perform("mbarrier_expect", {mbarrier, bytes}, mbarrier.where);
}

/// With `Order::release` after a store to another work-group, the two are PTX's `st.async`.
inline void mbarrier_complete(const detail::Mbarrier& mbarrier, const detail::As<int>& bytes,
                              Order order = Order::relaxed) {
    detail::perform("mbarrier_complete", {mbarrier, bytes}, mbarrier.where, {.order = order});
}

/// Makes the phase wait for this work-item's earlier `copy_async` calls. Without `adds_arrival` (PTX's
/// `.noinc`), their completion counts as one of the arrivals given to `mbarrier_init`.
inline void mbarrier_track_copies(const detail::Mbarrier& mbarrier, bool adds_arrival = true) {
    detail::perform("mbarrier_track_copies", {mbarrier, detail::input(adds_arrival, mbarrier.where)},
                    mbarrier.where);
}

/// Whether the token's phase is over. It never blocks.
inline Value<bool> mbarrier_test(const detail::Mbarrier& mbarrier, const detail::As<ulong>& token,
                                 Order order = Order::acquire) {
    return Value<bool>(detail::emit("mbarrier_test", detail::type_of<bool>, {mbarrier, token}, mbarrier.where,
                                    detail::in_group(order)));
}

inline Value<bool> mbarrier_test_parity(const detail::Mbarrier& mbarrier, const detail::As<int>& parity,
                                        Order order = Order::acquire) {
    return Value<bool>(detail::emit("mbarrier_test_parity", detail::type_of<bool>, {mbarrier, parity},
                                    mbarrier.where, detail::in_group(order)));
}

/// Polls until the token's phase is over.
inline void mbarrier_wait(const detail::Mbarrier& mbarrier, const detail::As<ulong>& token) {
    detail::poll("mbarrier_test", {mbarrier, token}, mbarrier.where, detail::in_group(Order::acquire));
}

inline void mbarrier_wait_parity(const detail::Mbarrier& mbarrier, const detail::As<int>& parity) {
    detail::poll("mbarrier_test_parity", {mbarrier, parity}, mbarrier.where,
                 detail::in_group(Order::acquire));
}

} // namespace stagesim::dsl
