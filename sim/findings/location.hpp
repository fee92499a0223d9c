#pragma once

#include "isa/program/program.hpp"

#include <stagesim/finding.hpp>

namespace stagesim::sim::findings {

/// A place in the program's source, with its line quoted.
FindingLocation quote(const isa::Program& program, isa::LocationId place, std::string role);

} // namespace stagesim::sim::findings
