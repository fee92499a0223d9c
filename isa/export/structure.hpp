#pragma once

#include "isa/export/writer.hpp"

namespace stagesim::isa::exporting {

/// Writes the blocks in their own order, as ifs and loops. A jump that fits neither becomes a goto, so any
/// graph comes out right; this returns the targets of those. Blocks in `labels` get a label.
std::set<BlockId> write_blocks(Writer& writer, const std::set<BlockId>& labels);

} // namespace stagesim::isa::exporting
