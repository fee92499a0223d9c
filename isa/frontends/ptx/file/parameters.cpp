#include "isa/frontends/ptx/file/parameters.hpp"

#include "isa/frontends/ptx/file/variables.hpp"
#include "isa/program/term.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace stagesim::isa::ptx {
namespace {

constexpr std::uint64_t most_parameter_bytes = 32'764;

/// A struct of up to 8 bytes is given as one number.
ElementType struct_of(std::uint64_t bytes) {
    const bool is_number = bytes <= size_of(Type::i64) && std::has_single_bit(bytes);
    ElementType element =
        element_type(is_number ? integer_of_bits(bytes * bits_of(Type::i8)) : Type::i8, true);
    while (element.bytes < bytes) {
        element.fields.push_back({Type::i8, true, element.bytes++});
    }
    element.name = fmt::format("struct of {} bytes", bytes);
    element.is_opaque = true;
    return element;
}

/// Follows 64-bit values through moves and sums. Each has a bit for every parameter that it may hold, and one
/// for an address from anywhere else.
class ParameterFlow {
public:
    static constexpr unsigned other_address = 63;

    explicit ParameterFlow(const Program& program) : sources_(program.registers.size()) {
        const std::vector<const Instruction*> all = flatten(program);
        for (bool has_changed = true; std::exchange(has_changed, false);) {
            for (const Instruction* instruction : all) {
                for (const Value& result : instruction->results) {
                    const std::uint64_t more =
                        result.type == Type::i64 ? of_result(*instruction) & ~sources_[result.id()] : 0;
                    sources_[result.id()] |= more;
                    has_changed = has_changed || more != 0;
                }
            }
        }
    }

    std::uint64_t of(const Value& value) const {
        if (value.kind == Value::Kind::parameter) {
            return std::uint64_t{1} << std::min<std::uint64_t>(value.bits, other_address);
        }
        return value.is_register() ? sources_[value.id()] : 0;
    }

private:
    std::uint64_t of_result(const Instruction& instruction) const {
        const std::vector<Value>& operands = instruction.operands;
        switch (instruction.opcode) {
        case Opcode::move:
        case Opcode::subtract:
            return of(operands[0]);
        case Opcode::add:
            return of(operands[0]) | of(operands[1]);
        case Opcode::multiply_add:
            return of(operands[2]);
        case Opcode::bitcast:
        case Opcode::load:
        case Opcode::select:
            return std::uint64_t{1} << other_address;
        default:
            return 0;
        }
    }

    std::vector<std::uint64_t> sources_;
};

/// By offset. Empty if the struct is used in any other way than by loads at fixed places.
std::map<std::uint64_t, Type> pieces_read(const Program& program, ArrayId array) {
    std::map<std::uint64_t, Type> pieces;
    for (const Instruction* instruction : flatten(program)) {
        const auto names_array = [&](const Value& operand) {
            return array_named_by(program, operand) == &program.arrays[array];
        };
        if (std::ranges::none_of(instruction->operands, names_array)) {
            continue;
        }
        if (instruction->opcode != Opcode::load) {
            return {};
        }
        std::uint64_t offset = offset_of(instruction->operands[0].bits) + instruction->attributes.offset;
        for (const Value& result : instruction->results) {
            if (size_of(pieces.try_emplace(offset, result.type).first->second) != size_of(result.type)) {
                return {};
            }
            offset += size_of(result.type);
        }
    }
    std::uint64_t end = 0;
    for (const auto& [offset, type] : pieces) {
        if (offset < end || offset > program.arrays[array].element.bytes) {
            return {};
        }
        end = offset + size_of(type);
    }
    return end <= program.arrays[array].element.bytes ? pieces : std::map<std::uint64_t, Type>();
}

} // namespace

Bindings declare_parameters(Builder& builder, const Function& kernel, const std::set<std::size_t>& pointers) {
    Bindings bindings;
    std::uint64_t all_bytes = 0;
    for (const Variable& parameter : kernel.parameters) {
        ElementType element = element_of(parameter);
        const std::uint64_t bytes = parameter.count.value_or(1) * element.bytes;
        all_bytes += bytes;
        if (bytes == 0 || all_bytes > most_parameter_bytes) {
            throw Error(fmt::format("a kernel's parameters must have sizes, and at most {} bytes together",
                                    most_parameter_bytes));
        }
        const bool is_pointer =
            parameter.is_pointer || pointers.contains(builder.program().parameters.size());
        Binding& binding =
            bindings[parameter.name] = {.is_writable = false, .is_parameter = !parameter.count};
        if (parameter.count) {
            binding.value = builder.add_array_parameter(parameter.name, Parameter::Kind::aggregate,
                                                        Space::constant, struct_of(bytes));
        } else if (is_pointer) {
            element = element_type(Type::i8, true);
            element.is_opaque = true;
            binding.value =
                builder.add_array_parameter(parameter.name, Parameter::Kind::buffer, Space::global, element);
        } else {
            // Compilers write .u32 for signed numbers too.
            element.is_opaque = is_integer(element.fields.front().type);
            binding.value = builder.add_scalar_parameter(parameter.name, element);
        }
    }
    return bindings;
}

std::set<std::size_t> find_pointer_parameters(const Program& program) {
    const ParameterFlow flow(program);
    std::set<std::size_t> pointers;
    for (const Instruction* instruction : flatten(program)) {
        const std::uint64_t sources =
            instruction->opcode == Opcode::to_pointer ? flow.of(instruction->operands[0]) : 0;
        if (std::has_single_bit(sources) && std::countr_zero(sources) != ParameterFlow::other_address) {
            pointers.insert(std::countr_zero(sources));
        }
    }
    return pointers;
}

void find_members(Program& program) {
    for (Parameter& parameter : program.parameters) {
        if (parameter.kind != Parameter::Kind::aggregate || parameter.element.bytes <= size_of(Type::i64)) {
            continue;
        }
        for (const auto& [offset, type] : pieces_read(program, parameter.array)) {
            ElementType element = element_type(type, is_integer(type));
            element.is_opaque = is_integer(type);
            parameter.members.push_back({.name = fmt::format("{}[{}]", parameter.name, offset),
                                         .element = element,
                                         .offset = static_cast<std::uint32_t>(offset)});
        }
    }
}

} // namespace stagesim::isa::ptx
