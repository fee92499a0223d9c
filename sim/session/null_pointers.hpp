#pragma once

#include "sim/launch/invocation.hpp"

#include <stagesim/kernel.hpp>

namespace stagesim::sim::session {

/// A buffer's address is a constant of the program. This gives the kernel in which that constant is null for
/// each buffer that the invocation leaves out, so that `if (bias)` is false.
Kernel with_null_pointers(const Kernel& kernel, const launch::Invocation& invocation);

} // namespace stagesim::sim::session
