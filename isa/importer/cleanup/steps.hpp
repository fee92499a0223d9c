#pragma once

#include "isa/program/program.hpp"

#include <algorithm>
#include <functional>
#include <utility>

// The steps of clean_up.
namespace stagesim::isa::cleanup {

/// Skips copies and casts that cancel, and puts constant offsets into the accesses. It relies on a register
/// with one writer being written before every read.
void simplify_values(Program& program);

void remove_unused_values(Program& program);

/// Sets `space` on the accesses whose pointer can lead to one space only.
void trace_spaces(Program& program);

/// Gives both sides of a move one register wherever their lives do not overlap.
void coalesce_moves(Program& program);

/// Joins blocks that always run together, and numbers them in the order of the control flow.
void tidy_blocks(Program& program);

/// The instructions that write each register.
std::vector<std::vector<Instruction*>> writers_by_register(Program& program);

template <class Visit>
void for_each_instruction(Program& program, Visit visit) {
    for (Block& block : program.blocks) {
        std::ranges::for_each(block.instructions, std::ref(visit));
    }
}

/// Visits the registers among the operands and the guard.
template <class Visit>
void for_each_read(Instruction& instruction, Visit visit) {
    for (Value& operand : instruction.operands) {
        if (operand.is_register()) {
            visit(operand);
        }
    }
    if (instruction.guard && instruction.guard->is_register()) {
        visit(*instruction.guard);
    }
}

template <class Visit>
void for_each_register(Instruction& instruction, Visit visit) {
    for_each_read(instruction, std::ref(visit));
    std::ranges::for_each(instruction.results, std::ref(visit));
}

inline bool is_access(const Instruction& instruction) {
    return instruction.opcode == Opcode::load || instruction.opcode == Opcode::store ||
           instruction.opcode == Opcode::atomic;
}

} // namespace stagesim::isa::cleanup
