#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa::exporting {

/// OpenCL cannot pass a pointer inside a struct. This makes each member of such a struct a parameter of its
/// own, from which each work-item rebuilds the struct.
Program with_members_as_parameters(Program program);

} // namespace stagesim::isa::exporting
