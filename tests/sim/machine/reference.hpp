#pragma once

#include "isa/program/program.hpp"

#include <span>

namespace stagesim::execution_test {

/// Runs a one-dimensional launch one work-item at a time, from barrier to barrier, with no lanes, masks or
/// fibers. It knows arithmetic, loads, stores and control flow.
void run_item_by_item(const isa::Program& program, const Launch& launch, std::span<std::byte> buffer);

} // namespace stagesim::execution_test
