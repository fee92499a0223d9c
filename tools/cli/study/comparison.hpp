#pragma once

#include "tools/cli/study/measurement.hpp"

namespace stagesim::tools::study {

/// One column of a comparison. The first is the one that the others are held against.
struct Variant {
    std::string file;
    std::string kernel;
    std::string device;
    Measurement measurement;
    /// It has no errors, but its output is not the most common one, so it cannot be called the fastest.
    bool is_outvoted = false;
};

/// Sets `is_outvoted`.
void hold_vote(std::vector<Variant>& variants);

std::string comparison_text(const std::vector<Variant>& variants, bool uses_colour);
std::string comparison_json(const std::vector<Variant>& variants);

} // namespace stagesim::tools::study
