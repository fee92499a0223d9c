#pragma once

#include "sim/checks/outcome.hpp"

namespace stagesim::tools::answers {

struct LastWriter {
    /// "work-item 3 of group 1" or "a copy by group (0, 2)"; empty if nothing wrote.
    std::string name;
    FindingLocation place;
};

/// Runs the launch again, to see what last writes the byte at an address in global memory.
LastWriter find_last_writer(const isa::Program& program, const sim::launch::Invocation& invocation,
                            const sim::machine::ExecutionOptions& options, std::uint64_t address);

} // namespace stagesim::tools::answers
