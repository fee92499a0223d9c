#pragma once

#include "sim/report/summary.hpp"

// The words for how far a verdict reaches.
namespace stagesim::sim::report {

struct ScopeRow {
    std::string label;
    std::string text;
};

/// The outcome of `verify`, its range, and why it is no proof.
std::vector<ScopeRow> verification_rows(const Verification& verification);

/// What a check without errors holds for, and the lines that it did not reach.
std::vector<std::string> scope_notes(const Report& report);

} // namespace stagesim::sim::report
