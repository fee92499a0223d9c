#pragma once

#include "isa/importer/language/language.hpp"

namespace stagesim::isa {

/// OpenCL C. Its built-in functions are declared by Clang and emitted here, so no library is ever parsed.
const Language& opencl_language();

} // namespace stagesim::isa
