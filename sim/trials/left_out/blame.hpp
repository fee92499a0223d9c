#pragma once

#include "sim/trials/left_out/runner.hpp"

namespace stagesim::sim::left_out {

/// "zeros", "random values"
std::string_view words_for(inputs::Contents contents);

/// Whether two runs' findings are the same fault: of one kind, on the same lines.
bool is_same_fault(const Finding& one, const Finding& other);

/// The names of the buffers in the set.
std::vector<std::string> names_in(const Runner& runner, BufferSet set);

/// The findings of all runs, each once. One that needs certain contents names them, and is only a warning if
/// made-up indices, divisors or loop counts are its cause.
std::vector<Finding> judge_runs(const Runner& runner, std::span<const Run> runs);

} // namespace stagesim::sim::left_out
