#pragma once

#include "sim/checks/checked_launch.hpp"

namespace stagesim::sim::left_out {

/// A test of a value straight from memory against a number that is known at the launch.
struct Comparison {
    isa::Value loaded;
    /// Values that give the test each outcome that other contents may miss.
    std::vector<double> telling_values;
};

std::vector<Comparison> find_comparisons(const checks::CheckedLaunch& launch);

} // namespace stagesim::sim::left_out
