#pragma once

#include "sim/inputs/launch_file.hpp"

#include <stagesim/arguments.hpp>

namespace stagesim::sim::inputs {

struct Recipes {
    /// One recipe for each slot (see argument_slots).
    std::vector<Recipe> recipes;
    /// What was assumed, for the report.
    std::vector<std::string> notes;
};

/// Decides how each argument is made, as Inputs describes, without allocating any memory.
Recipes choose_recipes(const isa::Program& program, std::span<const isa::Parameter> slots,
                       const Launch& launch, const Arguments& arguments, const LaunchFile* launch_file);

} // namespace stagesim::sim::inputs
