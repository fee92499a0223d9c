#pragma once

#include <stagesim/dsl/value.hpp>

// Work-item ids and sizes, functions across a wavefront or a work-group, printf and traps.
namespace stagesim::dsl {

// Results are ints; `global_id<long>(0)` gives another type.
#define STAGESIM_DEFINE(name)                                                                                \
    template <class T = int>                                                                                 \
    Value<T> name(unsigned dimension, detail::Where where = detail::Where::current()) {                      \
        return Value<T>(detail::emit(#name, detail::type_of<T>, {}, where, {.dimension = dimension}));       \
    }
STAGESIM_DEFINE(local_id)
STAGESIM_DEFINE(group_id)
STAGESIM_DEFINE(global_id)
STAGESIM_DEFINE(local_size)
STAGESIM_DEFINE(enqueued_local_size)
STAGESIM_DEFINE(global_offset)
STAGESIM_DEFINE(group_count)
STAGESIM_DEFINE(global_size)
#undef STAGESIM_DEFINE

#define STAGESIM_DEFINE(name, T)                                                                             \
    inline Value<T> name(detail::Where where = detail::Where::current()) {                                   \
        return Value<T>(detail::emit(#name, detail::type_of<T>, {}, where));                                 \
    }
STAGESIM_DEFINE(work_dimensions, int)
STAGESIM_DEFINE(lane_id, int)
STAGESIM_DEFINE(wavefront_id, int)
STAGESIM_DEFINE(wavefront_size, int)
STAGESIM_DEFINE(active_mask, ulong)
#undef STAGESIM_DEFINE

/// The default mask of the functions across a wavefront. The lanes of a mask wait for each other.
inline constexpr ulong all_lanes = ~ulong{0};

namespace detail {

using Mask = As<ulong>;

template <class V>
Input one_number(V&& value, Where where) {
    static_assert(type_of<TypeOf<V>>.is_number() && components_of<TypeOf<V>> == 1,
                  "stagesim: this function takes one number. Call it for each component.");
    return input(std::forward<V>(value), where);
}

inline Options combining(Combine combine) {
    constexpr const char* names[] = {"add", "multiply", "minimum", "maximum", "bit_and", "bit_or", "bit_xor"};
    return {.operation = names[static_cast<unsigned>(combine)]};
}

/// A printf format that captures its source line, since no default argument can follow a parameter pack.
struct Format {
    Format(const char* format, Where line = Where::current()) : text(format), where(line) {}

    const char* text;
    Where where;
};

} // namespace detail

// Shuffles read `value` from another lane, within segments of `width` lanes (0: the whole wavefront).
#define STAGESIM_DEFINE(name, opcode)                                                                        \
    template <detail::KernelValue V>                                                                         \
    auto name(V&& value, const detail::As<int>& lane, const detail::As<int>& width = 0,                      \
              const detail::Mask& mask = all_lanes, detail::Where where = detail::Where::current()) {        \
        const detail::Input own = detail::one_number(std::forward<V>(value), where);                         \
        return Value<detail::TypeOf<V>>(detail::emit(opcode, own.type, {mask, own, lane, width}, where));    \
    }
STAGESIM_DEFINE(shuffle, "shuffle_index")
STAGESIM_DEFINE(shuffle_up, "shuffle_up")
STAGESIM_DEFINE(shuffle_down, "shuffle_down")
STAGESIM_DEFINE(shuffle_xor, "shuffle_xor")
#undef STAGESIM_DEFINE

// OpenCL's shuffles, in which a value from beyond the wavefront's ends is undefined.
#define STAGESIM_DEFINE(name, opcode)                                                                        \
    template <detail::KernelValue V>                                                                         \
    auto sub_group_##name(V&& value, const detail::As<int>& lane, const detail::Mask& mask = all_lanes,      \
                          detail::Where where = detail::Where::current()) {                                  \
        const detail::Input own = detail::one_number(std::forward<V>(value), where);                         \
        return Value<detail::TypeOf<V>>(detail::emit(opcode, own.type,                                       \
                                                     {mask, own, lane, detail::input(0, where)}, where,      \
                                                     {.has_undefined_edge = true}));                         \
    }
STAGESIM_DEFINE(shuffle, "shuffle_index")
STAGESIM_DEFINE(shuffle_up, "shuffle_up")
STAGESIM_DEFINE(shuffle_down, "shuffle_down")
STAGESIM_DEFINE(shuffle_xor, "shuffle_xor")
#undef STAGESIM_DEFINE

#define STAGESIM_DEFINE(name, T)                                                                             \
    inline Value<T> name(const detail::Condition& condition, const detail::Mask& mask = all_lanes) {         \
        return Value<T>(detail::emit(#name, detail::type_of<T>, {mask, condition}, condition.where));        \
    }
STAGESIM_DEFINE(vote_any, bool)
STAGESIM_DEFINE(vote_all, bool)
STAGESIM_DEFINE(ballot, ulong)
#undef STAGESIM_DEFINE

/// The mask of the lanes that hold the same value.
template <detail::KernelValue V>
Value<ulong> match_any(V&& value, const detail::Mask& mask = all_lanes,
                       detail::Where where = detail::Where::current()) {
    const detail::Input own = detail::one_number(std::forward<V>(value), where);
    return Value<ulong>(detail::emit("match_any", detail::type_of<ulong>, {mask, own}, where));
}

#define STAGESIM_DEFINE(name)                                                                                \
    template <detail::AnyValue V>                                                                            \
    auto wavefront_##name(Combine combine, V&& value, const detail::Mask& mask = all_lanes,                  \
                          detail::Where where = detail::Where::current()) {                                  \
        const detail::Input own = detail::one_number(std::forward<V>(value), where);                         \
        return Value<detail::TypeOf<V>>(                                                                     \
            detail::emit("wavefront_" #name, own.type, {mask, own}, where, detail::combining(combine)));     \
    }                                                                                                        \
    template <detail::AnyValue V>                                                                            \
    auto group_##name(Combine combine, V&& value, detail::Where where = detail::Where::current()) {          \
        const detail::Input own = detail::one_number(std::forward<V>(value), where);                         \
        return Value<detail::TypeOf<V>>(                                                                     \
            detail::emit("group_" #name, own.type, {own}, where, detail::combining(combine)));               \
    }
STAGESIM_DEFINE(reduce)
STAGESIM_DEFINE(scan_inclusive)
STAGESIM_DEFINE(scan_exclusive)
#undef STAGESIM_DEFINE

/// Returns `value` as held by the work-item whose linear local id is `item`.
template <detail::KernelValue V>
auto group_broadcast(V&& value, const detail::As<int>& item, detail::Where where = detail::Where::current()) {
    const detail::Input own = detail::one_number(std::forward<V>(value), where);
    return Value<detail::TypeOf<V>>(detail::emit("group_broadcast", own.type, {own, item}, where));
}

/// OpenCL's printf.
template <detail::AnyValue... V>
void print(const detail::Format& format, V&&... values) {
    detail::perform(
        "print", {detail::As<detail::Promoted<detail::TypeOf<V>>>(std::forward<V>(values), format.where)...},
        format.where, {.text = format.text});
}

/// C's own printf would take kernel values without a word, and print nothing of them.
template <detail::AnyValue... V>
    requires(detail::KernelValue<V> || ...)
void printf(const char* format, V&&... values) {
    print(format, std::forward<V>(values)...);
}

/// Reports a failed assertion, and ends the work-item.
inline void trap(std::string_view message, detail::Where where = detail::Where::current()) {
    detail::perform("trap", {}, where, {.text = message});
}

} // namespace stagesim::dsl
