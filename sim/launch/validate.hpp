#pragma once

#include "sim/launch/invocation.hpp"

#include <stagesim/settings.hpp>

namespace stagesim::sim::launch {

/// Throws an Error if the launch is empty, or passes a limit.
void validate(const Launch& launch, const Limits& limits);

/// Validates the launch as above, and also the program's size, its demands on the group size, its memory
/// and the limits of its language.
void validate(const isa::Program& program, const Invocation& invocation, const Limits& limits);

} // namespace stagesim::sim::launch
