#pragma once

#include "isa/frontends/clang/language/language.hpp"

namespace stagesim::isa::cuda {

/// Every header that a CUDA file may include: this folder's files, embedded for the importer's Clang.
std::span<const language::EmbeddedFile> headers();

} // namespace stagesim::isa::cuda
