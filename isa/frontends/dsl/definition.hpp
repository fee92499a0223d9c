#pragma once

#include <stagesim/dsl/definition.hpp>

#include <vector>

namespace stagesim::dsl::detail {

/// Every STAGESIM_KERNEL of this process, in the order of their definitions.
std::vector<Body>& announced_kernels();

} // namespace stagesim::dsl::detail
