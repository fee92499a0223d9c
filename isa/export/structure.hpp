#pragma once

#include "isa/export/writer.hpp"

namespace stagesim::isa::exporting {

/// Writes the blocks in order, as ifs and loops. Any other jump becomes a goto, and the targets of the gotos
/// are returned. Blocks in `labels` get a label.
std::set<BlockId> write_blocks(Writer& writer, const std::set<BlockId>& labels);

} // namespace stagesim::isa::exporting
