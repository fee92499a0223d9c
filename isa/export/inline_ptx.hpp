#pragma once

#include "isa/export/writer.hpp"

namespace stagesim::isa::exporting {

/// Whether CUDA has the instruction only as PTX: those of tensor cores, tensor copies and clusters.
bool needs_inline_ptx(const Writer& writer, const Instruction& instruction);
void write_inline_ptx(Writer& writer, const Instruction& instruction);

} // namespace stagesim::isa::exporting
