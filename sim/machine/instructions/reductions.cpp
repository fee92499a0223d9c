#include "sim/machine/instructions/reductions.hpp"

#include "isa/program/evaluate.hpp"
#include "isa/program/packed_semantics.hpp"
#include "isa/program/term.hpp"

#include <cstring>

namespace stagesim::sim::machine {
namespace {

/// The form of a sum, a minimum or a maximum that suits the numbers.
isa::Operation suited_to(isa::NumberFormat format, isa::Operation operation) {
    using enum isa::Operation;
    const bool is_unsigned = isa::info(format).kind == isa::NumberFormatInfo::Kind::unsigned_integer;
    const auto choose = [&](isa::Operation for_floats, isa::Operation for_unsigned) {
        if (isa::is_float(format)) {
            return for_floats;
        }
        return is_unsigned ? for_unsigned : operation;
    };
    switch (operation) {
    case add:
        return choose(float_add, add);
    case minimum_signed:
        return choose(float_minimum, minimum_unsigned);
    case maximum_signed:
        return choose(float_maximum, maximum_unsigned);
    default:
        return operation;
    }
}

std::uint64_t reduced(isa::Operation operation, isa::NumberFormat format, std::uint64_t so_far,
                      std::uint64_t value) {
    const std::optional<isa::Opcode> opcode = isa::info(operation).opcode;
    const bool takes_floats = opcode && isa::takes_floats(isa::info(*opcode).domain);
    if (!takes_floats) {
        return isa::combine(operation, isa::integer_of_bits(isa::info(format).bits), so_far, value);
    }
    switch (format) {
    case isa::NumberFormat::bf16:
        return isa::semantics::rounded_to_bfloat(
            isa::combine(operation, isa::Type::f32, so_far << isa::semantics::bits_dropped_by_bfloat,
                         value << isa::semantics::bits_dropped_by_bfloat));
    case isa::NumberFormat::f16:
        return isa::combine(operation, isa::Type::f16, so_far, value);
    case isa::NumberFormat::f64:
        return isa::combine(operation, isa::Type::f64, so_far, value);
    default:
        return isa::combine(operation, isa::Type::f32, so_far, value);
    }
}

} // namespace

void reduce_numbers(isa::Operation operation, isa::NumberFormat format, std::span<std::byte> into,
                    const std::byte* from) {
    const unsigned bytes = isa::size_of(format);
    operation = suited_to(format, operation);
    for (std::size_t done = 0; done + bytes <= into.size(); done += bytes) {
        std::uint64_t so_far = 0;
        std::uint64_t value = 0;
        std::memcpy(&so_far, &into[done], bytes);
        std::memcpy(&value, from + done, bytes);
        so_far = reduced(operation, format, so_far, value);
        std::memcpy(&into[done], &so_far, bytes);
    }
}

} // namespace stagesim::sim::machine
