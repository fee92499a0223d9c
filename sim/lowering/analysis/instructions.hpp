#pragma once

#include "isa/program/program.hpp"

// Between passes a program is in single-assignment form, and still a program that the executor can run.
// A register has one writer, which dominates its readers. The exception is a merge register, which stands for
// a phi: every predecessor of a block moves a value into it last, and the block moves it out first. No other
// moves exist. The results of a guarded instruction are unspecified in the lanes that skip it.
namespace stagesim::sim::lowering {

using namespace isa;

/// Calls `visit` on each operand, and on the guard.
template <class InstructionType, class Visitor>
void for_each_use(InstructionType& instruction, Visitor visit) {
    for (auto& operand : instruction.operands) {
        visit(operand);
    }
    if (instruction.guard) {
        visit(*instruction.guard);
    }
}

inline std::int64_t signed_value(const Value& immediate) {
    return sign_extend(immediate.bits, immediate.type);
}

inline bool is_constant(const Value& value, std::int64_t constant) {
    return value == Value::immediate(value.type, constant);
}

inline bool is_power_of_two(const Value& value) {
    return value.is_immediate() && std::has_single_bit(value.bits);
}

/// Whether it gives a lane the same result wherever it runs, and does nothing else.
bool is_speculable(const Instruction& instruction);
/// A load, a store or an atomic.
bool is_access(const Instruction& instruction);
bool is_plain_load(const Instruction& instruction);
bool is_plain_store(const Instruction& instruction);
/// Whether work-items must reach it together.
bool is_collective(const Instruction& instruction);
/// Whether no access may move across it.
bool orders_memory(const Instruction& instruction);

/// An instruction that only costs time: one issue slot, after the wait for its operands.
inline Instruction marker(std::string text, std::vector<Value> operands = {}) {
    return {
        .opcode = Opcode::marker, .operands = std::move(operands), .attributes = {.text = std::move(text)}};
}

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

void insert_before_terminator(Block& block, std::vector<Instruction> instructions);
/// Replaces the block's terminator.
void end_with_jump(Block& block, BlockId target);
/// Adds a block that only jumps.
BlockId add_jump_block(Program& program, BlockId target, LocationId location);
void retarget(Block& block, BlockId from, BlockId to);

} // namespace stagesim::sim::lowering
