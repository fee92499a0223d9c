#pragma once

#include <stagesim/report.hpp>

namespace stagesim::sim::report {

struct Figure {
    std::string_view label;
    std::string text;
};

/// Occupancy, lane use, memory traffic, copies, sampling and validation, in words. The report needs a
/// profile.
std::vector<Figure> launch_figures(const Report& report);

} // namespace stagesim::sim::report
