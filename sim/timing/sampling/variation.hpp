#pragma once

#include "isa/program/program.hpp"

namespace stagesim::sim::sampling {

/// How a program's work-groups may differ from each other, as far as its text shows.
struct Variation {
    explicit Variation(const isa::Program& program);

    /// Whether some group may cost much more than one whose wavefronts take this many steps each.
    bool may_hide_costly_groups(double usual_steps) const;

    bool has_loops = false;
    bool branches_on_position = false;
    bool branches_on_memory = false;
    /// For each instruction, whether it is an access whose pattern, or a copy whose size, may differ between
    /// groups.
    std::vector<bool> is_irregular;
    /// For each instruction, whether it is an access to global memory at addresses that were read from
    /// memory or hashed.
    std::vector<bool> is_indirect;
};

} // namespace stagesim::sim::sampling
