#pragma once

#include "sim/checks/fault_log.hpp"
#include "sim/trials/statements.hpp"

#include <map>

namespace stagesim::sim::trials {

/// A change to a program that might remove a fault. Instructions are named by their index.
struct Remedy {
    Fix fix;
    std::map<std::uint32_t, std::vector<isa::Instruction>> inserted_before;
    std::vector<std::uint32_t> removed;
    /// Try the remedy under OpenCL's rules, which require every work-item to reach a barrier.
    bool needs_whole_group = false;
};

/// What is worth trying against the fault, the smallest changes first.
std::vector<Remedy> propose_remedies(const checks::CheckedLaunch& launch, const Statements& statements,
                                     const checks::Fault& fault);

isa::Program apply_remedy(const isa::Program& program, const Remedy& remedy);

} // namespace stagesim::sim::trials
