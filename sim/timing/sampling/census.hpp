#pragma once

#include "isa/program/program.hpp"
#include "sim/machine/observer.hpp"

namespace stagesim::sim::sampling {

/// Whether some work-groups may run much longer than others: the program has a loop, and a branch that
/// depends on the group's position or on memory.
bool may_have_uneven_groups(const isa::Program& program);

/// Counts the steps of every work-group, which costs much less than timing them.
class Census final : public machine::Observer {
public:
    explicit Census(std::uint64_t groups) : steps(groups) {}

    void on_step(const machine::Step& step) override { steps[step.group] += 1; }

    std::vector<double> steps;
};

} // namespace stagesim::sim::sampling
