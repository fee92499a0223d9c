#pragma once

#include <stagesim/report.hpp>

// Reports written by hand, so that the golden files change with the formats and not with the timing model.
namespace stagesim::tests {

/// A race with its fix, a warning and a suppressed finding.
Report sample_findings();
/// A clean kernel with a sampled profile.
Report sample_profile();

} // namespace stagesim::tests
