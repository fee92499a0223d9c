#include "sim/devices/cost.hpp"

#include <algorithm>

namespace stagesim::sim {
namespace {

using isa::Opcode;

bool involves(const isa::Instruction& instruction, isa::Type type) {
    const auto has_type = [&](const isa::Value& value) {
        return value.type == type;
    };
    return std::ranges::any_of(instruction.operands, has_type) ||
           std::ranges::any_of(instruction.results, has_type);
}

CostClass routine_class(Opcode opcode) {
    switch (opcode) {
    case Opcode::exp:
    case Opcode::exp10:
    case Opcode::logb:
    case Opcode::ldexp:
        return CostClass::short_routine;
    case Opcode::pow:
    case Opcode::tgamma:
    case Opcode::lgamma:
    case Opcode::erfc:
    case Opcode::atan2:
    case Opcode::asinh:
    case Opcode::acosh:
    case Opcode::fmod:
    case Opcode::remainder:
        return CostClass::long_routine;
    default:
        return CostClass::routine;
    }
}

CostClass double_class(const isa::Instruction& instruction) {
    switch (isa::info(instruction.opcode).unit) {
    case isa::Unit::floating:
        return CostClass::double_floating;
    case isa::Unit::convert:
        return CostClass::convert;
    case isa::Unit::divide:
    case isa::Unit::special:
        return CostClass::double_divide;
    case isa::Unit::routine:
        return CostClass::double_routine;
    default:
        return CostClass::integer64;
    }
}

CostClass marker_class(std::string_view text) {
    const auto* const name = std::ranges::find(cost_class_names, text.substr(0, text.find(':')));
    return name == cost_class_names.end() ? CostClass::integer
                                          : static_cast<CostClass>(name - cost_class_names.begin());
}

/// What no multiplier can do, so that a compiler cannot move it off the integer pipe.
bool is_logic(const isa::Instruction& instruction) {
    switch (instruction.opcode) {
    case Opcode::bit_and:
    case Opcode::bit_or:
    case Opcode::bit_xor:
    case Opcode::shift_right_signed:
    case Opcode::shift_right_unsigned:
    case Opcode::rotate_left:
    case Opcode::minimum_signed:
    case Opcode::minimum_unsigned:
    case Opcode::maximum_signed:
    case Opcode::maximum_unsigned:
    case Opcode::float_minimum:
    case Opcode::float_maximum:
    case Opcode::absolute:
    case Opcode::select:
        return true;
    default:
        return !instruction.results.empty() && instruction.results[0].type == isa::Type::predicate;
    }
}

} // namespace

CostClass cost_class(const isa::Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const isa::Unit unit = isa::info(opcode).unit;
    if (opcode == Opcode::marker) {
        return marker_class(instruction.attributes.text);
    }
    if (unit == isa::Unit::move) {
        return CostClass::move;
    }
    if (involves(instruction, isa::Type::f64)) {
        return double_class(instruction);
    }
    // A scaled add and a sign extension are one instruction even where they give 64 bits.
    const bool is_wide = involves(instruction, isa::Type::i64) && opcode != Opcode::element_address &&
                         opcode != Opcode::resize_signed;
    const bool is_fast = instruction.attributes.is_approximate;
    if (!is_wide && is_logic(instruction)) {
        return CostClass::logic;
    }
    switch (unit) {
    case isa::Unit::integer:
        return is_wide ? CostClass::integer64 : CostClass::integer;
    case isa::Unit::multiply:
        if (!is_wide &&
            (opcode == Opcode::multiply_high_signed || opcode == Opcode::multiply_high_unsigned)) {
            return CostClass::multiply_high;
        }
        return is_wide ? CostClass::multiply64 : CostClass::multiply;
    case isa::Unit::divide:
        if (opcode == Opcode::float_divide) {
            return is_fast ? CostClass::fast_routine : CostClass::float_divide;
        }
        return is_wide ? CostClass::divide64 : CostClass::divide;
    case isa::Unit::floating:
        return CostClass::floating;
    case isa::Unit::convert:
        return CostClass::convert;
    case isa::Unit::special:
        return opcode == Opcode::sqrt && !is_fast ? CostClass::square_root : CostClass::special;
    case isa::Unit::routine:
        return is_fast ? CostClass::fast_routine : routine_class(opcode);
    case isa::Unit::query:
        return CostClass::query;
    default:
        return CostClass::integer;
    }
}

} // namespace stagesim::sim
