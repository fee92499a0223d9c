#include "sim/timing/devices/cost.hpp"

#include <algorithm>

namespace stagesim::sim::devices {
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
    if (isa::has_trait(opcode, isa::Trait::short_routine)) {
        return CostClass::short_routine;
    }
    return isa::has_trait(opcode, isa::Trait::long_routine) ? CostClass::long_routine : CostClass::routine;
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
        return CostClass::logic64;
    }
}

CostClass conversion_class(const isa::Instruction& conversion) {
    const Opcode opcode = conversion.opcode;
    const bool is_from_integer = opcode == Opcode::signed_to_float || opcode == Opcode::unsigned_to_float;
    if (is_from_integer && conversion.operands[0].type == isa::Type::i32 &&
        involves(conversion, isa::Type::f32)) {
        return CostClass::integer_to_float;
    }
    return opcode == Opcode::resize_float || opcode == Opcode::float_to_bfloat ? CostClass::half_convert
                                                                               : CostClass::convert;
}

CostClass marker_class(isa::Marker marker) {
    switch (marker) {
    case isa::Marker::multiply:
        return CostClass::multiply;
    case isa::Marker::floating:
        return CostClass::floating;
    case isa::Marker::query:
        return CostClass::query;
    case isa::Marker::integer:
    case isa::Marker::branch:
    case isa::Marker::empty_local_load:
    case isa::Marker::clause:
        break;
    }
    return CostClass::integer;
}

bool is_logic(const isa::Instruction& instruction) {
    return isa::has_trait(instruction.opcode, isa::Trait::logic) ||
           (!instruction.results.empty() && instruction.results[0].type == isa::Type::predicate);
}

} // namespace

CostClass cost_class(const isa::Instruction& instruction) {
    const Opcode opcode = instruction.opcode;
    const isa::Unit unit = isa::info(opcode).unit;
    if (opcode == Opcode::marker) {
        return marker_class(instruction.attributes.marker);
    }
    if (unit == isa::Unit::move) {
        return CostClass::move;
    }
    if (unit == isa::Unit::matrix) {
        return CostClass::floating;
    }
    if (involves(instruction, isa::Type::f64)) {
        return double_class(instruction);
    }
    // A scaled add and a sign extension are one instruction even where they give 64 bits.
    const bool is_wide = involves(instruction, isa::Type::i64) && opcode != Opcode::element_address &&
                         opcode != Opcode::resize_signed;
    const bool is_half = involves(instruction, isa::Type::f16);
    // Halves have no precise functions.
    const bool is_fast = instruction.attributes.is_approximate || is_half;
    if (is_logic(instruction)) {
        return is_wide ? CostClass::logic64 : CostClass::logic;
    }
    switch (unit) {
    case isa::Unit::integer:
        return is_wide ? CostClass::integer64 : CostClass::integer;
    case isa::Unit::multiply:
        if (opcode == Opcode::multiply_high_signed || opcode == Opcode::multiply_high_unsigned) {
            return is_wide ? CostClass::multiply_high64 : CostClass::multiply_high;
        }
        return is_wide ? CostClass::multiply64 : CostClass::multiply;
    case isa::Unit::divide:
        if (opcode == Opcode::float_divide) {
            return is_fast ? CostClass::fast_routine : CostClass::float_divide;
        }
        return is_wide ? CostClass::divide64 : CostClass::divide;
    case isa::Unit::floating:
        return is_half || isa::has_trait(opcode, isa::Trait::short_float) ? CostClass::half
                                                                          : CostClass::floating;
    case isa::Unit::convert:
        return conversion_class(instruction);
    case isa::Unit::special:
        return opcode == Opcode::sqrt && !is_fast ? CostClass::square_root : CostClass::special;
    case isa::Unit::routine:
        return is_fast ? CostClass::fast_routine : routine_class(opcode);
    case isa::Unit::query:
        return CostClass::query;
    case isa::Unit::move:
    case isa::Unit::memory:
    case isa::Unit::fence:
    case isa::Unit::barrier:
    case isa::Unit::copy:
    case isa::Unit::mbarrier:
    case isa::Unit::cross_lane:
    case isa::Unit::matrix:
    case isa::Unit::host:
    case isa::Unit::none:
    case isa::Unit::control:
        break;
    }
    return CostClass::integer;
}

CostClass narrowed_class(const isa::Instruction& instruction) {
    return isa::info(instruction.opcode).unit == isa::Unit::multiply ? CostClass::multiply_high
                                                                     : CostClass::logic;
}

} // namespace stagesim::sim::devices
