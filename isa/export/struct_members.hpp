#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa::exporting {

/// OpenCL cannot pass a pointer inside a struct. In the program that this gives, each member of such a struct
/// is a parameter, and each work-item puts the struct together.
Program with_members_as_parameters(Program program);

} // namespace stagesim::isa::exporting
