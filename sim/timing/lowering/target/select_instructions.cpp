#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"
#include "sim/timing/lowering/target/passes.hpp"

namespace stagesim::sim::lowering {
namespace {

void fuse_multiplication(Instruction& sum, BlockId block, const Definitions& definitions,
                         const LoweringOptions& options) {
    const bool subtracts = sum.opcode == Opcode::subtract;
    for (unsigned side = subtracts ? 1 : 0; side < 2; ++side) {
        const Value term = sum.operands[side];
        const Instruction* product = definitions.writer(term, Opcode::multiply);
        if (product == nullptr || definitions.writers(term).front().block != block) {
            continue;
        }
        Value factor = product->operands[1];
        // A scaled add is as cheap as a plain one, so even a shared product is worth repeating.
        const bool is_scaling = factor.is_immediate() && options.has_scaled_add;
        if (is_scaling || (!subtracts && !is_power_of_two(factor) && definitions.readers(term).size() == 1)) {
            factor = subtracts ? Value::immediate(factor.type, -factor.bits) : factor;
            sum.opcode = Opcode::multiply_add;
            sum.operands = {product->operands[0], factor, sum.operands[1 - side]};
            return;
        }
    }
}

/// nvcc computes the address of `table[(x * 33 + 7) & 255]` as `(x * 132 + 28) & 1020`, on the line of the
/// access. So that line, and not the index's, waits for x.
void charge_masked_index(Program& program, const Instruction& address, BlockId block,
                         const Definitions& definitions) {
    Value index = address.operands[1];
    if (const Instruction* widened = definitions.writer(index, Opcode::resize_unsigned)) {
        index = widened->operands[0];
    }
    if (!is_power_of_two(address.operands[2]) || is_constant(address.operands[2], 1) ||
        definitions.writer(index, Opcode::bit_and) == nullptr) {
        return;
    }
    for (const Opcode opcode : {Opcode::bit_and, Opcode::add, Opcode::multiply, Opcode::shift_right_unsigned,
                                Opcode::shift_right_signed}) {
        const Instruction* step = definitions.writer(index, opcode);
        if (step != nullptr && step->operands[1].is_immediate() && definitions.readers(index).size() == 1 &&
            definitions.writers(index).front().block == block) {
            program.blocks[block].instructions[definitions.writers(index).front().index].location =
                address.location;
            index = step->operands[0];
        }
    }
}

} // namespace

void select_instructions(Program& program, const LoweringOptions& options) {
    const Definitions definitions(program);
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        for (const Instruction& instruction : program.blocks[block].instructions) {
            if (instruction.opcode == Opcode::element_address && options.has_scaled_add) {
                charge_masked_index(program, instruction, block, definitions);
            }
        }
        for (Instruction& instruction : program.blocks[block].instructions) {
            if (instruction.opcode == Opcode::add || instruction.opcode == Opcode::subtract) {
                fuse_multiplication(instruction, block, definitions, options);
            }
        }
        for (Instruction& instruction : program.blocks[block].instructions) {
            if (instruction.opcode == Opcode::multiply && is_power_of_two(instruction.operands[1])) {
                instruction.opcode = Opcode::shift_left;
                instruction.operands[1].bits = std::countr_zero(instruction.operands[1].bits);
            }
        }
    }
    remove_dead_code(program, UnusedFaults::removed);
}

} // namespace stagesim::sim::lowering
