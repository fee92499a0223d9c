#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa {

/// Throws an Error that names the first malformed part. A program that passes, whatever its origin, cannot
/// make the executor touch host memory that is not the kernel's.
void verify(const Program& program);

} // namespace stagesim::isa
