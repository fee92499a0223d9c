#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa::analysis {

/// A cycle of the control-flow graph. If `goto` enters it at several blocks, the first is its header.
struct Loop {
    BlockId header = 0;
    /// The enclosing loop, which comes earlier in ControlFlow::loops.
    std::optional<std::uint32_t> parent;
    /// Its blocks, those of inner loops included, are ControlFlow::order[begin] to order[end - 1].
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
};

/// The block order, the predecessors and the loops of a program's control-flow graph.
struct ControlFlow {
    static constexpr std::uint32_t unreachable = ~std::uint32_t{0};

    explicit ControlFlow(const Program& program);

    bool contains(const Loop& loop, BlockId block) const {
        return position[block] >= loop.begin && position[block] < loop.end;
    }

    /// The reachable blocks. Only an edge to a loop's header goes backward, and each loop is contiguous, so
    /// lanes reconverge if those at the earliest block always run first.
    std::vector<BlockId> order;
    std::vector<Loop> loops;

    // These are indexed by block. `position` is the block's index in `order`, or `unreachable`.
    std::vector<std::uint32_t> position;
    std::vector<std::vector<BlockId>> predecessors;
    std::vector<std::optional<std::uint32_t>> innermost_loop;
};

} // namespace stagesim::isa::analysis
