#pragma once

#include "isa/frontends/clang/language/language.hpp"

namespace stagesim::isa::cuda {

/// Every header that a CUDA file may include. They are the files of this folder, which only Clang ever
/// compiles.
std::span<const language::EmbeddedFile> headers();

} // namespace stagesim::isa::cuda
