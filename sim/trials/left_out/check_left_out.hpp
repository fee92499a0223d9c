#pragma once

#include "sim/inputs/inputs.hpp"
#include "sim/trials/check.hpp"

#include <stagesim/report.hpp>

namespace stagesim::sim::left_out {

struct Verdict {
    /// That of the run whose results the memory holds, with the findings of all runs.
    checks::Outcome outcome;
    /// It gives each local array that was left out the size that the kernel needs.
    launch::Invocation invocation;
    std::vector<Need> needs;
    std::vector<std::string> notes;
};

/// Like trials::check_launch, for inputs in which something was left out. Buffers grow to what the kernel
/// needs, and where their contents can steer it, several kinds are tried. The results are those for values
/// that count up, unless the kernel can finish only with others. A snapshot from before the call restores the
/// inputs of those results.
Verdict check_left_out(const decoding::Executable& executable, const inputs::Inputs& inputs,
                       const trials::CheckOptions& options);

/// The note that says what was left out.
std::string left_out_note(const inputs::Inputs& inputs);

} // namespace stagesim::sim::left_out
