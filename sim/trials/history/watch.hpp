#pragma once

#include "sim/checks/outcome.hpp"

#include <functional>

namespace stagesim::sim::history {

using SeeStep = std::function<bool(const machine::Step&)>;
using SeeOperation = std::function<void(const machine::Operation&)>;

/// Runs one work-group and shows each step to `see`, until that returns false or the group has run long.
/// The buffers are left as they were. Returns whether the group was seen to its end.
bool watch_group(const isa::Program& program, const launch::Invocation& invocation,
                 machine::ExecutionOptions execution, std::uint64_t group, const SeeStep& see,
                 const SeeOperation& see_operation = {});

/// Only the first lanes give the rows of `ldmatrix`.
std::uint64_t accessing_lanes(const machine::Step& step);

/// Calls `visit` with the number of each lane of a mask.
template <class Visitor>
void visit_lanes(std::uint64_t lanes, Visitor visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(static_cast<unsigned>(std::countr_zero(lanes)));
    }
}

/// Whether the step is a load, a store or an atomic that some lane executes.
bool touches_memory(const machine::Step& step);

} // namespace stagesim::sim::history
