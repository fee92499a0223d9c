#include "isa/analysis/pointer_origins.hpp"

namespace stagesim::isa::analysis {
namespace {

bool can_hold_address(Type type) {
    return type == Type::pointer || type == Type::i64;
}

} // namespace

PointerOrigins::PointerOrigins(const Program& program)
    : program_(program), origins_(program.registers.size()) {
    std::vector<const Instruction*> writers = flatten(program);
    std::erase_if(writers, [](const Instruction* instruction) {
        return instruction->results.empty() || !can_hold_address(instruction->results[0].type);
    });
    propagate(writers);
    knows_integers_ = true;
    propagate(writers);
}

void PointerOrigins::propagate(const std::vector<const Instruction*>& writers) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const Instruction* writer : writers) {
            for (const Value& result : writer->results) {
                const Origin wider = joined(origins_[result.id()], origin_of_result(*writer));
                has_changed = has_changed || wider != origins_[result.id()];
                origins_[result.id()] = wider;
            }
        }
    }
}

PointerOrigins::Origin PointerOrigins::joined(const Origin& first, const Origin& second) {
    if (!first.is_address || !second.is_address) {
        return first.is_address ? first : second;
    }
    return {true, first.array == second.array ? first.array : std::nullopt,
            first.space == second.space ? first.space : Space::generic};
}

PointerOrigins::Origin PointerOrigins::origin(const Value& value) const {
    if (value.is_register()) {
        // A pass may ask about a register that it added after this analysis ran.
        return value.id() < origins_.size() ? origins_[value.id()] : anywhere();
    }
    const ArrayId array = array_of(value.bits);
    if (value.is_immediate() && can_hold_address(value.type) && array < program_.arrays.size()) {
        return {true, array, program_.arrays[array].space};
    }
    return value.type == Type::pointer && !is_constant(value, 0) ? anywhere() : Origin{};
}

PointerOrigins::Origin PointerOrigins::origin_of_result(const Instruction& instruction) const {
    const Opcode opcode = instruction.opcode;
    const bool gives_pointer = instruction.results[0].type == Type::pointer;
    if (opcode == Opcode::move || opcode == Opcode::cluster_address) {
        return origin(instruction.operands[0]);
    }
    if (opcode == Opcode::select) {
        return joined(origin(instruction.operands[1]), origin(instruction.operands[2]));
    }
    // A null base with an index is an integer made into a pointer.
    if (opcode == Opcode::element_address && !is_constant(instruction.operands[0], 0)) {
        return origin(instruction.operands[0]);
    }
    if (opcode == Opcode::load && gives_pointer) {
        const Origin source = origin(instruction.operands[0]);
        // A host can put only pointers to global memory in the struct that it passes.
        const bool is_in_argument = source.array && is_aggregate(program_, *source.array);
        return source.is_address ? Origin{true, std::nullopt, is_in_argument ? Space::global : Space::generic}
                                 : Origin{.is_address = knows_integers_};
    }
    if (!is_pure(opcode)) {
        return gives_pointer && opcode != Opcode::undefined ? anywhere() : Origin{};
    }
    // An address keeps its space through arithmetic on integers, as in rounding it up.
    Origin result{.is_address = false};
    for (const Value& operand : instruction.operands) {
        result = joined(result, origin(operand));
    }
    result.array.reset();
    return result.is_address || !gives_pointer || !knows_integers_ ? result : anywhere();
}

} // namespace stagesim::isa::analysis
