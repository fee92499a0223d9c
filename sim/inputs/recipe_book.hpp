#pragma once

#include "sim/inputs/launch_file.hpp"
#include "sim/inputs/slots.hpp"

#include <stagesim/arguments.hpp>

namespace stagesim::sim::inputs {

/// The size with which a local array starts if its size was left out.
inline constexpr std::uint64_t default_local_bytes = 8 << 10;

/// Decides how the argument of each slot is made, as Inputs describes, without allocating any memory.
std::vector<Recipe> choose_recipes(const isa::Program& program, const Slots& slots, const Launch& launch,
                                   const Arguments& arguments, const LaunchFile* launch_file);

} // namespace stagesim::sim::inputs
