#pragma once

#include "sim/checks/checked_launch.hpp"

#include <stagesim/coverage.hpp>

namespace stagesim::sim::checks {

/// What a finished launch reached, given the ways that its branches took: see DispatchResult::branches.
Coverage coverage_of(const Executable& executable, std::span<const std::uint8_t> branches);

} // namespace stagesim::sim::checks
