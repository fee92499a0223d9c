#include "sim/timing/trace/communication.hpp"

#include "isa/analysis/control_flow.hpp"
#include "sim/timing/trace/data_flow.hpp"

#include <set>

namespace stagesim::sim::trace {
namespace {

bool only_reads(const isa::Instruction& access) {
    return access.opcode == isa::Opcode::load ||
           (access.opcode == isa::Opcode::atomic && access.attributes.operation == isa::Operation::load);
}

bool is_volatile_or_atomic(const isa::Instruction& access) {
    return access.opcode == isa::Opcode::atomic || access.attributes.is_volatile;
}

/// For each instruction, whether it lies in a loop.
std::vector<bool> instructions_in_loops(const isa::Program& program) {
    const isa::analysis::ControlFlow flow(program);
    std::vector<bool> is_in_loop;
    for (isa::BlockId block = 0; block < program.blocks.size(); ++block) {
        is_in_loop.insert(is_in_loop.end(), program.blocks[block].instructions.size(),
                          flow.innermost_loop[block].has_value());
    }
    return is_in_loop;
}

} // namespace

Communication::Communication(const TimedLaunch& launch) : accesses(launch.timed.operations.size()) {
    const DataFlow flow(launch.program);
    const DataFlow::Set is_tested = flow.sources_of(flow.conditions());
    const std::vector<bool> is_in_loop = instructions_in_loops(launch.program);

    std::set<isa::Value> heard_arrays;
    for (std::size_t index = 0; index < accesses.size(); ++index) {
        const isa::Instruction& access = *flow.instructions[index];
        if (!is_access(access) || !is_volatile_or_atomic(access) ||
            launch.timed.operations[index].results.empty()) {
            continue;
        }
        if (may_leave_group(access)) {
            accesses[index] = is_tested[index] || !only_reads(access);
            is_between_groups = is_between_groups || accesses[index];
            steers_groups = steers_groups || is_tested[index];
        } else if (access.attributes.space == isa::Space::local) {
            accesses[index] = is_tested[index] && is_in_loop[index];
            is_within_groups = is_within_groups || accesses[index];
        }
        if (accesses[index]) {
            const std::vector<isa::Value> bases = flow.bases_of(access.operands[0]);
            heard_arrays.insert(bases.begin(), bases.end());
        }
    }

    for (std::size_t index = 0; index < accesses.size() && (is_between_groups || is_within_groups); ++index) {
        const isa::Instruction& access = *flow.instructions[index];
        if (!is_access(access) || accesses[index]) {
            continue;
        }
        // Two pointers may lead to one array, so any write that looks like a signal counts.
        const bool has_listeners = may_leave_group(access) ? is_between_groups : is_within_groups;
        accesses[index] = (has_listeners && is_volatile_or_atomic(access) && !only_reads(access)) ||
                          std::ranges::any_of(flow.bases_of(access.operands[0]), [&](const isa::Value& base) {
                              return heard_arrays.contains(base);
                          });
    }
}

} // namespace stagesim::sim::trace
