#pragma once

#include "sim/inputs/inputs.hpp"
#include "sim/session/prepared_kernel.hpp"

#include <stagesim/report.hpp>

// How far a check's verdict reaches: to which contents of the buffers, and to which lines.
namespace stagesim::sim::session {

/// The addresses of the buffers that may hold anything, beside those that were left out. Nothing stands for
/// all.
using FreeBuffers = std::optional<std::span<const std::uint64_t>>;

struct CheckedScope {
    PreparedKernel& kernel;
    const inputs::Inputs& inputs;
    FreeBuffers free_buffers;

    /// Nothing if the outcome holds for all data, given that it has no error.
    std::optional<DataDependence> dependence(const checks::Outcome& outcome) const;
    /// Adds to the report what the outcome holds for, and what it did not reach.
    void describe(const checks::Outcome& outcome, Report& report) const;
};

} // namespace stagesim::sim::session
