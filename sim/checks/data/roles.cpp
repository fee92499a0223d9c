#include "sim/checks/data/roles.hpp"

#include "isa/program/opcode_families.hpp"

namespace stagesim::sim::checks {
namespace {

Role value_if(bool is_value) {
    return is_value ? Role::value : Role::control;
}

Role role_in_other(const isa::Instruction& instruction, std::size_t operand) {
    using enum isa::OtherOpcode;
    constexpr std::size_t operands_of_format = 2;
    switch (isa::as<isa::OtherOpcode>(instruction.opcode)) {
    case decode_texel:
    case encode_texel:
        return value_if(operand >= operands_of_format);
    case print:
        return instruction.operands[operand].type == isa::Type::pointer ? Role::address : Role::value;
    case prefetch:
    case marker:
    case undefined:
        return Role::value;
    case declare:
    case begin_group_copy:
    case set_registers:
    case image_fault:
    case image_read:
    case image_write:
    case texture_read:
    case texture_property:
    case matrix_load:
    case matrix_store:
        break;
    }
    return Role::control;
}

Role role_in_product(const isa::Instruction& instruction, std::size_t operand) {
    if (instruction.opcode != isa::Opcode::warpgroup_multiply) {
        return value_if(!instruction.results.empty());
    }
    // Whether it adds, and the descriptors.
    return value_if(operand > (isa::has_descriptor_of_a(instruction) ? 2 : 1));
}

} // namespace

Role role_of(const isa::Instruction& instruction, std::size_t operand) {
    const isa::Opcode opcode = instruction.opcode;
    switch (isa::family_of(opcode)) {
    case isa::Family::arithmetic:
        return isa::has_trait(opcode, isa::Trait::divides) && operand == 1 ? Role::divisor : Role::value;
    case isa::Family::conversion:
    case isa::Family::query:
    case isa::Family::control:
        return Role::value;
    case isa::Family::access:
        return operand == 0 ? Role::address : Role::value;
    case isa::Family::lane_function:
        return value_if(operand == 1 && !instruction.results.empty());
    case isa::Family::group_function:
        if (opcode != isa::Opcode::group_copy) {
            return value_if(operand == 0 && !instruction.results.empty());
        }
        [[fallthrough]];
    case isa::Family::item_copy:
    case isa::Family::mbarrier:
        return instruction.operands[operand].type == isa::Type::pointer ? Role::address : Role::control;
    case isa::Family::named_barrier:
        // The predicate that it counts.
        return value_if(operand == 2);
    case isa::Family::matrix:
        return role_in_product(instruction, operand);
    case isa::Family::other:
        return role_in_other(instruction, operand);
    case isa::Family::fence:
    case isa::Family::cluster_barrier:
        break;
    }
    return Role::control;
}

} // namespace stagesim::sim::checks
