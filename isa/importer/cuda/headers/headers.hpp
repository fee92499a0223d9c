#pragma once

#include "isa/importer/language/language.hpp"

namespace stagesim::isa::cuda {

/// Every header that a CUDA file may include. They are the files of this folder, which only Clang ever
/// compiles.
std::span<const EmbeddedFile> headers();

} // namespace stagesim::isa::cuda
