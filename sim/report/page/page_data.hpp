#pragma once

#include "isa/program/program.hpp"

#include <stagesim/report.hpp>

namespace stagesim::sim::page {

/// The program that holds the report's source text; null if the report has none.
const isa::Program* program_of(const Report& report);

/// What the page's script draws, as JSON that can stand in a script element. Each part has a share of the
/// page's size, and says so if it was cut.
std::string page_data(const Report& report);

} // namespace stagesim::sim::page
