#pragma once

#include <stagesim/dsl/arrays.hpp>
#include <stagesim/dsl/synchronization.hpp>

// Asynchronous copies, which go on while the kernel computes. Each function takes the destination first.
namespace stagesim::dsl {

/// An event never changes. To reassign one, use `Var<event_t>` or `Private<event_t>`.
using Event = Value<event_t>;

namespace detail {

/// A copy's optional event argument. If it is given, the new copy shares that event with earlier copies.
struct Joined : Input {
    Joined() : Input(input(0, type_of<event_t>, {})) {}

    template <KernelValue V>
    Joined(V&& event, Where line = Where::current()) : Input(As<event_t>(std::forward<V>(event), line)) {}
};

template <class To, class From>
consteval void check_copy() {
    require_writable<To>();
    static_assert(std::is_same_v<Stored<To>, Stored<From>>,
                  "stagesim: a copy's two pointers need one element type. Use pointer_cast<T>(p) on one.");
}

} // namespace detail

/// An event that stands for no copy. Use it to initialise a variable that later copies share.
inline Event no_event() {
    return Event(detail::convert(detail::Joined()));
}

/// A copy of `count` elements by the whole group, with a stride in elements on each side.
template <detail::PointerValue To, detail::PointerValue From>
Event async_work_group_strided_copy(To&& destination, From&& source, const detail::As<long>& count,
                                    const detail::As<long>& destination_stride,
                                    const detail::As<long>& source_stride, const detail::Joined& event = {},
                                    detail::Where where = detail::Where::current()) {
    detail::check_copy<To, From>();
    using T = detail::Stored<To>;
    return Event(detail::emit("group_copy", detail::type_of<event_t>,
                              {detail::input(std::forward<To>(destination), where),
                               detail::input(std::forward<From>(source), where), count, destination_stride,
                               source_stride, event},
                              where, {.element_bytes = sizeof(T), .alignment = alignof(T)}));
}

template <detail::PointerValue To, detail::PointerValue From>
Event async_work_group_copy(To&& destination, From&& source, const detail::As<long>& count,
                            const detail::Joined& event = {},
                            detail::Where where = detail::Where::current()) {
    return async_work_group_strided_copy(std::forward<To>(destination), std::forward<From>(source), count, 1,
                                         1, event, where);
}

template <detail::KernelValue... More>
void wait_group_events(const detail::As<event_t>& event, More&&... more) {
    detail::perform("wait_events", {event, detail::As<event_t>(std::forward<More>(more), event.where)...},
                    event.where);
}

/// Waits for the first `count` events of a `Private<event_t>` array.
inline void wait_event_list(const detail::As<int>& count, const detail::As<event_t*>& events) {
    detail::perform("wait_event_list", {count, events}, count.where);
}

/// Brings `count` elements into the cache.
template <detail::PointerValue P>
void prefetch(P&& pointer, const detail::As<long>& count, detail::Where where = detail::Where::current()) {
    const detail::Input element_bytes = detail::As<long>(sizeof(detail::Pointee<P>), where);
    const detail::Handle bytes = detail::compute("multiply", {count, element_bytes}, where);
    detail::perform(
        "prefetch",
        {detail::input(std::forward<P>(pointer), where), detail::chained(bytes, count.type, where)}, where);
}

/// Says that pieces of a group's `memcpy_async` follow. Every work-item must make this call, with the same
/// arguments.
template <detail::PointerValue To, detail::PointerValue From>
void begin_group_copy(To&& destination, From&& source, const detail::As<ulong>& bytes,
                      detail::Where where = detail::Where::current()) {
    detail::check_copy<To, From>();
    detail::perform("begin_group_copy",
                    {detail::input(std::forward<To>(destination), where),
                     detail::input(std::forward<From>(source), where), bytes},
                    where);
}

/// Whether a `copy_async` is the work-item's own, or a piece of a group's `memcpy_async`, which is checked as
/// if any work-item might copy it.
enum class Piece : std::uint8_t { own, of_group };

/// `cp.async`: one work-item copies one element of 4, 8 or 16 bytes from global to local memory. Only the
/// first `source_bytes` are read, and the rest becomes zero.
template <detail::PointerValue To, detail::PointerValue From>
void copy_async(To&& destination, From&& source,
                const detail::As<int>& source_bytes = sizeof(detail::Pointee<To>),
                Cache cache = Cache::all_levels, Piece piece = Piece::own,
                detail::Where where = detail::Where::current()) {
    detail::check_copy<To, From>();
    constexpr unsigned bytes = sizeof(detail::Pointee<To>);
    static_assert(bytes == 4 || bytes == 8 || bytes == 16,
                  "stagesim: copy_async moves one element of 4, 8 or 16 bytes. Use pointer_cast<float4>(p) "
                  "or the like.");
    detail::perform("copy_async",
                    {detail::input(std::forward<To>(destination), where),
                     detail::input(std::forward<From>(source), where), source_bytes},
                    where,
                    {.cache = cache,
                     .element_bytes = bytes,
                     .alignment = bytes,
                     .is_collective = piece == Piece::of_group});
}

/// `cp.async.commit_group`: makes a commit group of this work-item's uncommitted `copy_async` calls.
inline void copy_commit(detail::Where where = detail::Where::current()) {
    detail::perform("copy_commit", {}, where);
}

/// `cp.async.wait_group`: waits until at most `pending` of the newest commit groups are incomplete.
inline void copy_wait(const detail::As<int>& pending = 0, detail::Where where = detail::Where::current()) {
    detail::perform("copy_wait", {pending}, where);
}

namespace detail {

template <class To, class From, class... Rest>
void bulk_copy(Where where, To&& destination, From&& source, const Rest&... rest) {
    constexpr unsigned bulk_alignment = 16;
    require_writable<To>();
    perform("bulk_copy",
            {input(std::forward<To>(destination), where), input(std::forward<From>(source), where), rest...},
            where, {.alignment = bulk_alignment});
}

} // namespace detail

/// `cp.async.bulk` from global to local memory, which reports its bytes to an mbarrier.
template <detail::PointerValue To, detail::PointerValue From>
void bulk_copy(To&& destination, From&& source, const detail::As<int>& bytes,
               const detail::Mbarrier& mbarrier) {
    detail::bulk_copy(bytes.where, std::forward<To>(destination), std::forward<From>(source), bytes,
                      mbarrier);
}

/// `cp.async.bulk` from local to global memory, as part of a bulk group.
template <detail::PointerValue To, detail::PointerValue From>
void bulk_copy(To&& destination, From&& source, const detail::As<int>& bytes) {
    detail::bulk_copy(bytes.where, std::forward<To>(destination), std::forward<From>(source), bytes);
}

inline void bulk_commit(detail::Where where = detail::Where::current()) {
    detail::perform("bulk_commit", {}, where);
}

inline void bulk_wait(const detail::As<int>& pending = 0, detail::Where where = detail::Where::current()) {
    detail::perform("bulk_wait", {pending}, where);
}

/// Like `bulk_wait`, but waits only until the copies have read their sources.
inline void bulk_wait_read(const detail::As<int>& pending = 0,
                           detail::Where where = detail::Where::current()) {
    detail::perform("bulk_wait_read", {pending}, where);
}

} // namespace stagesim::dsl
