#include "isa/importer/cleanup/steps.hpp"

namespace stagesim::isa::cleanup {
namespace {

/// A bit for each Space that a pointer may lead to. That of `generic` stands for any.
using SpaceSet = unsigned;

constexpr SpaceSet only(Space space) {
    return 1U << static_cast<unsigned>(space);
}

class SpaceTracer {
public:
    explicit SpaceTracer(Program& program) : program_(program), by_register_(program.registers.size()) {
        for (bool changed = true; changed;) {
            changed = false;
            for_each_instruction(program, [&](const Instruction& instruction) {
                for (const Value& result : instruction.results) {
                    const SpaceSet spaces = by_register_[result.id()] | spaces_of_result(instruction);
                    changed = std::exchange(by_register_[result.id()], spaces) != spaces || changed;
                }
            });
        }
    }

    Space space_of(const Value& pointer) const {
        const SpaceSet spaces = spaces_of(pointer);
        return std::has_single_bit(spaces) ? static_cast<Space>(std::countr_zero(spaces)) : Space::generic;
    }

private:
    SpaceSet spaces_of(const Value& value) const {
        if (value.is_register()) {
            return by_register_[value.id()];
        }
        if (!value.is_immediate()) {
            return 0;
        }
        const ArrayId array = array_of(value.bits);
        return array < program_.arrays.size() ? only(program_.arrays[array].space) : 0;
    }

    SpaceSet spaces_of_result(const Instruction& instruction) const {
        const Type type = instruction.results[0].type;
        if (instruction.opcode == Opcode::element_address) {
            return spaces_of(instruction.operands[0]);
        }
        if (!is_pure(instruction.opcode)) {
            return type == Type::pointer && instruction.opcode != Opcode::undefined ? only(Space::generic)
                                                                                    : 0;
        }
        // An address keeps its array through arithmetic on integers, as in rounding it up.
        SpaceSet spaces = 0;
        if (size_of(type) == size_of(Type::pointer) && !is_float(type)) {
            for (const Value& operand : instruction.operands) {
                spaces |= spaces_of(operand);
            }
        }
        return spaces;
    }

    const Program& program_;
    std::vector<SpaceSet> by_register_;
};

} // namespace

void trace_spaces(Program& program) {
    const SpaceTracer tracer(program);
    for_each_instruction(program, [&](Instruction& instruction) {
        const Unit unit = info(instruction.opcode).unit;
        const bool has_address = (unit == Unit::memory || unit == Unit::copy) &&
                                 !instruction.operands.empty() &&
                                 instruction.operands[0].type == Type::pointer;
        if (!has_address) {
            return;
        }
        // The array knows better than the pointer's type: a struct parameter is constant, not private.
        const Space traced = tracer.space_of(instruction.operands[0]);
        if (traced != Space::generic) {
            instruction.attributes.space = traced;
        }
    });
}

} // namespace stagesim::isa::cleanup
