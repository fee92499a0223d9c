#include "sim/timing/sampling/census.hpp"

#include "isa/analysis/control_flow.hpp"

#include <algorithm>

namespace stagesim::sim::sampling {
namespace {

bool differs_by_group(isa::Opcode opcode) {
    return isa::has_trait(opcode, isa::Trait::varies_by_group) || isa::info(opcode).unit == isa::Unit::memory;
}

bool has_branch_that_differs_by_group(const isa::Program& program) {
    std::vector<std::vector<const isa::Instruction*>> users(program.registers.size());
    std::vector<const isa::Instruction*> differing;
    for (const isa::Instruction* const instruction : isa::flatten(program)) {
        for (const isa::Value& operand : instruction->operands) {
            if (operand.is_register()) {
                users[operand.id()].push_back(instruction);
            }
        }
        if (instruction->guard && instruction->guard->is_register()) {
            users[instruction->guard->id()].push_back(instruction);
        }
        if (differs_by_group(instruction->opcode)) {
            differing.push_back(instruction);
        }
    }
    while (!differing.empty()) {
        const isa::Instruction& instruction = *differing.back();
        differing.pop_back();
        if (instruction.opcode == isa::Opcode::branch) {
            return true;
        }
        for (const isa::Value& result : instruction.results) {
            differing.insert(differing.end(), users[result.id()].begin(), users[result.id()].end());
            users[result.id()].clear();
        }
    }
    return false;
}

} // namespace

bool may_have_uneven_groups(const isa::Program& program) {
    return !isa::analysis::ControlFlow(program).loops.empty() && has_branch_that_differs_by_group(program);
}

} // namespace stagesim::sim::sampling
