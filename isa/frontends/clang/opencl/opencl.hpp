#pragma once

#include "isa/frontends/clang/language/language.hpp"

namespace stagesim::isa::opencl {

/// OpenCL C. Its built-in functions are declared by Clang and emitted here, so no library is ever parsed.
const language::Language& opencl_language();

} // namespace stagesim::isa::opencl
