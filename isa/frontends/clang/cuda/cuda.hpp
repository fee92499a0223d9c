#pragma once

#include "isa/frontends/clang/language/language.hpp"

namespace stagesim::isa::cuda {

/// CUDA C++, compiled against the headers in this folder and no toolkit.
const language::Language& cuda_language();

} // namespace stagesim::isa::cuda
