#pragma once

#include "isa/frontends/ptx/file/file_syntax.hpp"
#include "isa/program/program.hpp"

namespace stagesim::isa::ptx {

/// Translates an `.entry`, with every call inlined. Throws an Error with the path and the line of the PTX.
Program translate_kernel(const File& file, const Function& kernel, std::uint64_t max_program_size);

} // namespace stagesim::isa::ptx
