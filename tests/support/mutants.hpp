#pragma once

#include "isa/program/program.hpp"

#include <algorithm>
#include <set>

// Kernels with one barrier, wait or fence taken out.
namespace stagesim::test_support {

inline bool synchronizes(isa::Opcode opcode) {
    using isa::Opcode;
    constexpr std::array opcodes{Opcode::barrier,
                                 Opcode::named_barrier_sync,
                                 Opcode::named_barrier_arrive,
                                 Opcode::wavefront_barrier,
                                 Opcode::fence,
                                 Opcode::fence_proxy_async,
                                 Opcode::wait_events,
                                 Opcode::wait_event_list,
                                 Opcode::copy_wait,
                                 Opcode::bulk_wait,
                                 Opcode::bulk_wait_read,
                                 Opcode::mbarrier_test,
                                 Opcode::mbarrier_test_parity,
                                 Opcode::warpgroup_fence,
                                 Opcode::warpgroup_wait,
                                 Opcode::cluster_wait};
    return std::ranges::count(opcodes, opcode) > 0;
}

/// All copies of one instruction of the source.
using SourceInstruction = std::pair<isa::Opcode, isa::LocationId>;

inline std::set<SourceInstruction> synchronizations_in(const isa::Program& program) {
    std::set<SourceInstruction> found;
    for (const isa::Instruction* instruction : isa::flatten(program)) {
        if (synchronizes(instruction->opcode)) {
            found.emplace(instruction->opcode, instruction->location);
        }
    }
    return found;
}

/// A test of an mbarrier is taken out by letting it pass at once.
inline isa::Program without(isa::Program program, const SourceInstruction& taken_out) {
    for (isa::Block& block : program.blocks) {
        for (isa::Instruction& instruction : block.instructions) {
            if (SourceInstruction(instruction.opcode, instruction.location) != taken_out) {
                continue;
            }
            instruction.opcode = instruction.results.empty() ? isa::Opcode::marker : isa::Opcode::move;
            instruction.operands.clear();
            for (const isa::Value& result : instruction.results) {
                instruction.operands.push_back(isa::Value::immediate(result.type, 1));
            }
        }
    }
    return program;
}

} // namespace stagesim::test_support
