#pragma once

#include "isa/program/program.hpp"

namespace stagesim::dsl::detail {

/// A kernel is recorded on a flat tape, with marks for its blocks. Unlike a graph, a stretch of it can still
/// be moved, or put under a condition, once the rest of a C++ expression is known.
struct Entry {
    enum class Kind : std::uint8_t {
        instruction,
        removed,
        begin_if,
        begin_else,
        end_if,
        begin_loop,
        leave_loop_unless,
        /// Where Continue goes.
        begin_latch,
        end_loop,
        leave_loop,
        next_pass,
        exit,
    };

    Kind kind = Kind::instruction;
    /// A mark keeps its location in this instruction too, and its condition as the operand.
    isa::Instruction instruction;
    std::uint32_t unroll = isa::Block::unroll_unspecified;
};

using Tape = std::vector<Entry>;

/// Gives the program its blocks, in the order of the source, and numbers its registers in order of
/// appearance.
void assemble(Tape tape, isa::Program& program);

} // namespace stagesim::dsl::detail
