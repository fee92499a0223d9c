#include "sim/timing/sampling/variation.hpp"

#include "isa/analysis/control_flow.hpp"
#include "sim/timing/trace/data_flow.hpp"

#include <algorithm>

namespace stagesim::sim::sampling {
namespace {

using trace::DataFlow;

bool reads_memory(const isa::Instruction& instruction) {
    return isa::is_access(instruction) && !instruction.results.empty();
}

bool reads_position(const isa::Instruction& instruction) {
    return isa::has_trait(instruction.opcode, isa::Trait::varies_by_group);
}

/// The instructions whose lanes may be spaced differently from one group to the next. Adding the group's
/// position only moves a pattern, but a product with it, or a choice by it, changes the pattern.
DataFlow::Set reshaped_by_position(const DataFlow& flow) {
    const DataFlow::Set by_group = flow.users_of(reads_position);
    const DataFlow::Set by_lane = flow.users_of([](const isa::Instruction& instruction) {
        return isa::has_trait(instruction.opcode, isa::Trait::varies_by_lane);
    });
    return flow.users_of([&](const isa::Instruction& instruction) {
        const auto mixes = [&](unsigned one, unsigned other) {
            return flow.comes_from(instruction.operands[one], by_group) &&
                   flow.comes_from(instruction.operands[other], by_lane);
        };
        if (instruction.opcode == isa::Opcode::select) {
            return flow.comes_from(instruction.operands[0], by_group);
        }
        const isa::OpcodeInfo& opcode = isa::info(instruction.opcode);
        const bool only_moves = instruction.opcode == isa::Opcode::add ||
                                instruction.opcode == isa::Opcode::subtract ||
                                instruction.opcode == isa::Opcode::bit_or;
        return opcode.family == isa::Family::arithmetic && !only_moves && instruction.operands.size() > 1 &&
               (mixes(0, 1) || mixes(1, 0));
    });
}

/// The instructions that may compute from a hash, which is taken to be a product with a large constant.
DataFlow::Set scattered_by_hash(const DataFlow& flow) {
    return flow.users_of([](const isa::Instruction& instruction) {
        const auto is_large = [](const isa::Value& operand) {
            constexpr std::uint32_t least_factor = 1U << 20;
            const auto low = static_cast<std::uint32_t>(operand.bits);
            return operand.is_immediate() && low % 2 == 1 && std::min(low, -low) >= least_factor;
        };
        const bool multiplies =
            instruction.opcode == isa::Opcode::multiply || instruction.opcode == isa::Opcode::multiply_add;
        return multiplies && !isa::is_float(instruction.results[0].type) &&
               (is_large(instruction.operands[0]) || is_large(instruction.operands[1]));
    });
}

} // namespace

Variation::Variation(const isa::Program& program)
    : has_loops(!isa::analysis::ControlFlow(program).loops.empty()) {
    const DataFlow flow(program);
    const DataFlow::Set by_position = flow.users_of(reads_position);
    const DataFlow::Set by_memory = flow.users_of(reads_memory);
    const DataFlow::Set reshaped = reshaped_by_position(flow);
    const DataFlow::Set hashed = scattered_by_hash(flow);
    for (const isa::Value& condition : flow.conditions()) {
        branches_on_position = branches_on_position || flow.comes_from(condition, by_position);
        branches_on_memory = branches_on_memory || flow.comes_from(condition, by_memory);
    }
    for (const isa::Instruction* const instruction : flow.instructions) {
        const auto has_address_from = [&](const DataFlow::Set& set) {
            return isa::is_access(*instruction) && flow.comes_from(instruction->operands[0], set);
        };
        const auto is_varying_size = [&](const isa::Value& operand) {
            return operand.type != isa::Type::pointer &&
                   (flow.comes_from(operand, by_position) || flow.comes_from(operand, by_memory));
        };
        const bool is_uneven_copy = isa::info(instruction->opcode).unit == isa::Unit::copy &&
                                    std::ranges::any_of(instruction->operands, is_varying_size);
        const bool is_scattered = has_address_from(by_memory) || has_address_from(hashed);
        // Which groups meet on an address decides how long their atomics queue.
        const bool may_meet_others = instruction->opcode == isa::Opcode::atomic &&
                                     trace::may_leave_group(*instruction) && has_address_from(by_position);
        is_irregular.push_back(is_scattered || has_address_from(reshaped) || is_uneven_copy ||
                               may_meet_others);
        is_indirect.push_back(is_scattered && trace::may_leave_group(*instruction));
    }
}

bool Variation::may_hide_costly_groups(double usual_steps) const {
    // Without a loop, a group can at most run the whole program.
    const bool may_run_longer = has_loops || static_cast<double>(is_irregular.size()) > 2 * usual_steps;
    return branches_on_memory || (branches_on_position && may_run_longer) ||
           std::ranges::count(is_irregular, true) != 0;
}

} // namespace stagesim::sim::sampling
