#pragma once

#include "sim/inputs/inputs.hpp"

#include <stagesim/finding.hpp>

namespace stagesim::sim::verification {

/// The kernel's arguments for a reference kernel: by name, or by position if it has other names for as many.
/// Returns the kernel's name for each of the reference's.
std::map<std::string, std::string> match_arguments(const isa::Program& kernel, const isa::Program& reference,
                                                   const Arguments& arguments);

/// A buffer, as the kernel and the reference have it.
struct SharedBuffer {
    isa::Parameter slot;
    std::span<std::byte> of_kernel;
    std::span<std::byte> of_reference;
};

/// A finding for the first element in which the two differ, if any does.
std::optional<Finding> compare_outputs(const SharedBuffer& buffer, const isa::Program& reference,
                                       double tolerance);

} // namespace stagesim::sim::verification
