#pragma once

#include <stagesim/dsl/copies.hpp>

#include <vector>

// Bulk copies of a box of a tensor, to several work-groups at once, and with a reduction.
namespace stagesim::dsl {

/// A kernel's parameter. Its argument is written as "tensor:in,dims=64:64,box=32:8".
class TensorMap : public Pointer<const tensor_map_t> {
public:
    explicit TensorMap(detail::Handle handle) : Pointer<const tensor_map_t>(handle) {}
};

/// How a copy combines its numbers with those of its destination.
enum class Reduce : std::uint8_t {
    add,
    minimum,
    maximum,
    bit_and,
    bit_or,
    bit_xor,
    increment_wrap,
    decrement_wrap
};

namespace detail {

using Map = As<const tensor_map_t*>;
/// A box's first element, innermost dimension first.
using Corner = std::initializer_list<As<int>>;

inline Options reducing(Reduce operation, Number number = Number::u32) {
    constexpr std::string_view names[] = {"add",    "minimum", "maximum",        "bit_and",
                                          "bit_or", "bit_xor", "increment_wrap", "decrement_wrap"};
    return {.operation = names[static_cast<unsigned>(operation)], .reduces = true, .number = number};
}

inline void copy_box(std::string_view opcode, std::vector<Input> inputs, Corner corner, Where where,
                     const Options& options = {}) {
    inputs.insert(inputs.end(), corner.begin(), corner.end());
    perform_into(opcode, {}, inputs, where, options);
}

} // namespace detail

/// `cp.async.bulk.tensor` into local memory. The mbarrier counts the whole box's bytes. With `ranks`, the box
/// and its signal go to the same places in each work-group of the cluster whose bit is set.
template <detail::PointerValue To>
void tensor_load(To&& tile, const detail::Map& map, detail::Corner corner, const detail::Mbarrier& mbarrier,
                 const detail::As<int>& ranks = 0) {
    detail::require_writable<To>();
    detail::copy_box("tensor_load", {detail::input(std::forward<To>(tile), map.where), map, mbarrier, ranks},
                     corner, map.where);
}

/// `cp.async.bulk.tensor` out of local memory, as part of a bulk group.
template <detail::PointerValue From>
void tensor_store(const detail::Map& map, detail::Corner corner, From&& tile) {
    detail::copy_box("tensor_store", {map, detail::input(std::forward<From>(tile), map.where)}, corner,
                     map.where);
}

template <detail::PointerValue From>
void tensor_reduce(Reduce operation, const detail::Map& map, detail::Corner corner, From&& tile) {
    detail::copy_box("tensor_store", {map, detail::input(std::forward<From>(tile), map.where)}, corner,
                     map.where, detail::reducing(operation));
}

/// A `bulk_copy` to each work-group of the cluster whose bit is set in `ranks`.
template <detail::PointerValue To, detail::PointerValue From>
void bulk_multicast(To&& destination, From&& source, const detail::As<int>& bytes,
                    const detail::Mbarrier& mbarrier, const detail::As<int>& ranks) {
    detail::bulk_copy(bytes.where, std::forward<To>(destination), std::forward<From>(source), bytes, mbarrier,
                      ranks);
}

/// `cp.reduce.async.bulk`. Into global memory it joins a bulk group. Into another work-group it signals the
/// mbarrier.
template <detail::PointerValue To, detail::PointerValue From, class... Signalled>
    requires(sizeof...(Signalled) <= 1)
void bulk_reduce(Reduce operation, Number number, To&& destination, From&& source,
                 const detail::As<int>& bytes, Signalled&&... mbarrier) {
    detail::require_writable<To>();
    const detail::Where where = bytes.where;
    detail::perform("bulk_copy",
                    {detail::input(std::forward<To>(destination), where),
                     detail::input(std::forward<From>(source), where), bytes,
                     detail::Mbarrier(std::forward<Signalled>(mbarrier), where)...},
                    where, detail::reducing(operation, number));
}

} // namespace stagesim::dsl
