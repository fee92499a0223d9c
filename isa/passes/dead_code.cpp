#include "isa/analysis/definitions.hpp"
#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>

namespace stagesim::isa::passes {
namespace {

bool has_effect(const Instruction& instruction, UnusedFaults faults) {
    if (faults == UnusedFaults::kept) {
        return !only_gives_value(instruction.opcode) || may_divide_by_zero(instruction);
    }
    return !is_speculable(instruction.opcode) && !is_plain_load(instruction) &&
           !only_gives_fragments(instruction);
}

std::vector<bool> needed_registers(const Program& program, UnusedFaults faults) {
    const analysis::Definitions definitions(program);
    std::vector<bool> is_needed(program.registers.size());
    std::vector<const Instruction*> pending = flatten(program);
    std::erase_if(pending, [&](const Instruction* instruction) { return !has_effect(*instruction, faults); });
    while (!pending.empty()) {
        const Instruction& instruction = *pending.back();
        pending.pop_back();
        for_each_use(instruction, [&](const Value& operand) {
            if (operand.is_register() && !is_needed[operand.id()]) {
                is_needed[operand.id()] = true;
                for (const analysis::Site& site : definitions.writers(operand)) {
                    pending.push_back(&definitions.at(site));
                }
            }
        });
    }
    return is_needed;
}

} // namespace

void remove_dead_code(Program& program, UnusedFaults faults) {
    const std::vector<bool> is_needed = needed_registers(program, faults);
    const auto is_unread = [&](const Instruction& instruction) {
        return std::ranges::none_of(instruction.results,
                                    [&](const Value& result) { return is_needed[result.id()]; });
    };
    for (Block& block : program.blocks) {
        std::erase_if(block.instructions, [&](const Instruction& instruction) {
            return !has_effect(instruction, faults) && is_unread(instruction);
        });
        // Drop an atomic's unused result: nothing then waits for the atomic, and its order matters less.
        for (Instruction& instruction : block.instructions) {
            if (instruction.opcode == Opcode::atomic && instruction.operands.size() > 1 &&
                is_unread(instruction)) {
                instruction.results.clear();
            }
        }
    }
}

} // namespace stagesim::isa::passes
