#pragma once

#include "isa/program/builder.hpp"

#include <functional>

// Tools for passes that change a finished program.
namespace stagesim::isa::passes {

/// Appends instructions to a list, all with one source location.
class Emitter {
public:
    Emitter(Program& program, std::vector<Instruction>& output, LocationId location)
        : program_(program), output_(output), location_(location) {}

    void append(Instruction instruction);
    Value emit(Opcode opcode, Type result, std::vector<Value> operands);
    /// The result has the type of the operands.
    Value binary(Opcode opcode, Value left, Value right) { return emit(opcode, left.type, {left, right}); }
    Value binary(Opcode opcode, Value left, std::int64_t right);
    Value compare(Opcode opcode, Value left, Value right);
    Value select(Value condition, Value if_true, Value if_false);
    Value element_address(Value base, Value index, std::int64_t stride);
    /// Truncates, extends with zeros, or reinterprets the bits; emits nothing for the value's own type.
    Value convert(Value value, Type type);
    void assign(Value destination, Value source);

private:
    Program& program_;
    std::vector<Instruction>& output_;
    LocationId location_;
};

/// Replaces each instruction by whatever `rewrite(instruction, emitter)` emits.
template <class Rewrite>
void rewrite_block(Program& program, BlockId block, Rewrite rewrite) {
    std::vector<Instruction> output;
    output.reserve(program.blocks[block].instructions.size());
    for (Instruction& instruction : program.blocks[block].instructions) {
        Emitter emitter(program, output, instruction.location);
        rewrite(instruction, emitter);
    }
    program.blocks[block].instructions = std::move(output);
}

/// The same for every block. Blocks lie in control-flow order, so a value's writer comes before its readers.
template <class Rewrite>
void rewrite_program(Program& program, Rewrite rewrite) {
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        rewrite_block(program, block, rewrite);
    }
}

/// Replaces each instruction that `is_chosen` by whatever `expand` builds, which may be several blocks.
void expand_instructions(Program& program, const std::function<bool(const Instruction&)>& is_chosen,
                         const std::function<void(Builder&, const Instruction&)>& expand);

void insert_before_terminator(Block& block, std::vector<Instruction> instructions);
/// Replaces the block's terminator.
void end_with_jump(Block& block, BlockId target);
/// Adds a block that only jumps.
BlockId add_jump_block(Program& program, BlockId target, LocationId location);
void retarget(Block& block, BlockId from, BlockId to);

} // namespace stagesim::isa::passes
