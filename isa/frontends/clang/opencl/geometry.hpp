#pragma once

#include "isa/frontends/clang/opencl/builtin.hpp"

namespace stagesim::isa::opencl {

/// `dot`, `cross`, `length`, `distance`, `normalize` and their `fast_` forms; nothing for any other call.
std::optional<language::Components> geometric_function(const BuiltinCall& call);

} // namespace stagesim::isa::opencl
