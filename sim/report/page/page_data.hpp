#pragma once

#include "isa/program/program.hpp"

#include <stagesim/report.hpp>

namespace stagesim::sim::page {

/// The program that holds the report's source text; null if the report has none.
const isa::Program* program_of(const Report& report);

/// The data that the page's script draws, as JSON that is safe inside a script element. Each part has a size
/// limit, and is marked if it was truncated.
std::string page_data(const Report& report, bool has_steps);

/// What the debugger's steps add to that.
std::size_t steps_bytes(const Report& report);

/// The launches that have a page of their own within that of a whole session or program.
std::vector<const Report*> detailed_launches(const Report& report);

} // namespace stagesim::sim::page
