#pragma once

#include "isa/program/program.hpp"

#include <stagesim/finding.hpp>

namespace stagesim::sim::findings {

/// A place in the program's source, with its line quoted.
FindingLocation quote(const isa::Program& program, isa::LocationId place, std::string role);

/// "line 12", or "line 12 of tile.h" outside the main file.
std::string line_name(const isa::Program& program, isa::LocationId place);

} // namespace stagesim::sim::findings
