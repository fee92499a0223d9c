#pragma once

#include "sim/trials/left_out/runner.hpp"

#include <stagesim/report.hpp>

namespace stagesim::sim::left_out {

/// What the kernel needs of a buffer, with the access that needs it.
struct MeasuredNeed {
    Need need;
    std::size_t buffer = 0;
    checks::Reach furthest;
};

/// The most that any of the runs needed, for each buffer without a size that the kernel touched.
std::vector<MeasuredNeed> measure_needs(const Runner& runner, std::span<const Run> runs);

/// Warnings for the needs that lie a little past one of the numbers, or past a product of two. That is how a
/// missing guard shows where no size was given.
std::vector<Finding> size_mismatches(const Runner& runner, std::span<const MeasuredNeed> needs,
                                     std::span<const std::pair<std::string, std::uint64_t>> numbers);

} // namespace stagesim::sim::left_out
