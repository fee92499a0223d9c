#pragma once

#include "isa/importer/language/language.hpp"

namespace stagesim::isa {

/// CUDA C++ for an H100, compiled against the headers in this folder and no toolkit.
const Language& cuda_language();

} // namespace stagesim::isa
