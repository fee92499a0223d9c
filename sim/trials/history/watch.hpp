#pragma once

#include "sim/checks/outcome.hpp"

#include <functional>

namespace stagesim::sim::history {

struct Watch {
    /// Returns whether to go on.
    std::function<bool(const machine::Step&)> see_step;
    std::function<void(const machine::Event&)> see_event{};
    std::uint64_t most_steps = 200'000;
};

/// Runs one work-group under the watch, with the others if it may depend on them. The buffers are left as
/// they were. Returns whether the group was seen to its end.
bool watch_group(const isa::Program& program, const launch::Invocation& invocation,
                 machine::ExecutionOptions execution, std::uint64_t group, const Watch& watch);

/// The lanes that take part in the step's load, store or atomic; none for any other step.
memory::LaneMask accessing_lanes(const machine::Step& step);

/// Whether the step is a barrier that orders local memory among the whole work-group.
bool is_local_barrier(const machine::Step& step);

/// The linear number of a work-group or a work-item.
inline std::uint64_t linear_number(const Position& position, const Extent& extent) {
    return position[0] + extent.x * (position[1] + extent.y * position[2]);
}

} // namespace stagesim::sim::history
