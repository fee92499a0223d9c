#pragma once

#include "sim/launch/invocation.hpp"

#include <optional>
#include <set>

namespace stagesim::checks_test {

using isa::Opcode;

/// Pairs of source lines, the lower first.
using LinePairs = std::set<std::pair<unsigned, unsigned>>;

/// The lines whose accesses race, by a slow reading of the happens-before rules that shares no code with the
/// race checker but the search for polls: it remembers every access to every byte, and for each work-item the
/// set of all that it has heard of. Nothing if the kernel cannot finish.
std::optional<LinePairs> races_by_oracle(const isa::Program& program,
                                         const sim::launch::Invocation& invocation);

} // namespace stagesim::checks_test
