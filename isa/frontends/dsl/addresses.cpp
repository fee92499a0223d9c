#include "isa/frontends/dsl/addresses.hpp"

#include <algorithm>

namespace stagesim::dsl::detail {
namespace {

/// A row bounds the index only in `tile[y][x]`. Once it has a name, it is a pointer to an element.
std::vector<isa::Bound> bounds_after_subscript(Operation& operation, const Input& pointer) {
    const bool is_part = pointer.is_temporary && operation.recording.find(pointer.handle).is_whole_part;
    return is_part ? operation.bounds_of(pointer) : bounds_after_arithmetic(operation, pointer);
}

isa::Value moved_by(Operation& operation, const Input& pointer, const Input& index, std::int64_t stride) {
    return element_address(operation, operation.operand(pointer).front(), index, stride);
}

} // namespace

isa::Value element_address(Operation& operation, isa::Value base, const Input& index, std::int64_t stride) {
    const Scalar own = operation.type_held_by(index).scalar;
    // element_address sign-extends its index, so an unsigned index is widened first.
    const Scalar wide = own < Scalar::u32 ? Scalar::i32 : Scalar::i64;
    const isa::Value count = operation.converted(index, {wide}, Rounding::standard).front();
    if (base.is_immediate() && count.is_immediate()) {
        const auto elements = static_cast<std::uint64_t>(isa::sign_extend(count.bits, count.type));
        return isa::Value::immediate(isa::Type::pointer,
                                     base.bits + elements * static_cast<std::uint64_t>(stride));
    }
    return operation.recording.emit(isa::Opcode::element_address, isa::Type::pointer,
                                    {base, count, isa::Value::i64(stride)});
}

std::vector<isa::Bound> bounds_after_arithmetic(Operation& operation, const Input& pointer) {
    std::vector<isa::Bound> bounds = operation.bounds_of(pointer);
    while (!bounds.empty() && bounds.back().kind != isa::Bound::Kind::member) {
        bounds.pop_back();
    }
    return bounds;
}

Handle advance(const Input& pointer, const Input& index, std::int64_t stride) {
    Operation operation({pointer, index}, index.where);
    const isa::Value address = moved_by(operation, pointer, index, stride);
    return operation.result(pointer.type, {address}, {.bounds = bounds_after_arithmetic(operation, pointer)});
}

Handle subscript(const Input& pointer, const Input& index, std::int64_t stride) {
    Operation operation({pointer, index}, index.where);
    const isa::Value address = moved_by(operation, pointer, index, stride);
    return operation.result(pointer.type, {address}, {.bounds = bounds_after_subscript(operation, pointer)});
}

Handle select_row(const Input& rows, const Input& index, std::int64_t count, std::int64_t element_bytes) {
    Operation operation({rows, index}, index.where);
    const isa::Value address = moved_by(operation, rows, index, count * element_bytes);
    Expression row{.bounds = bounds_after_subscript(operation, rows), .is_whole_part = true};
    // `tile[0][i]` is the usual way to run through a whole array.
    if (!index.is_constant() || index.constant != 0) {
        row.bounds.push_back({isa::Bound::Kind::row, address,
                              static_cast<std::uint64_t>(count * element_bytes),
                              static_cast<std::uint32_t>(element_bytes)});
    }
    return operation.result(rows.type, {address}, std::move(row));
}

Handle select_member(const Input& pointer, const MemberPlace& member) {
    const Input offset{.constant = static_cast<long double>(member.offset), .type = {Scalar::i64}};
    Operation operation({pointer}, pointer.where);
    const isa::Value address = moved_by(operation, pointer, offset, 1);
    Expression part{.bounds = operation.bounds_of(pointer), .is_whole_part = member.array_bytes != 0};
    // A last member of one element stands for an array of any length.
    const bool is_open_ended = member.array_bytes == member.element_bytes &&
                               member.offset + member.array_bytes == member.struct_bytes;
    if (is_open_ended) {
        part.is_whole_part = false;
    } else if (part.is_whole_part) {
        const bool is_whole_struct = member.array_bytes == member.struct_bytes;
        part.bounds.push_back({is_whole_struct ? isa::Bound::Kind::row : isa::Bound::Kind::member, address,
                               static_cast<std::uint64_t>(member.array_bytes),
                               static_cast<std::uint32_t>(member.element_bytes)});
    }
    return operation.result(pointer.type, {address}, std::move(part));
}

} // namespace stagesim::dsl::detail
