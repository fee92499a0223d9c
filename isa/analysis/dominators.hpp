#pragma once

#include "isa/analysis/control_flow.hpp"

namespace stagesim::isa::analysis {

/// The dominator tree of the reachable blocks.
class Dominators {
public:
    explicit Dominators(const ControlFlow& flow);

    /// The entry block is its own parent.
    BlockId parent(BlockId block) const { return parent_[block]; }
    /// Every block dominates itself.
    bool dominates(BlockId above, BlockId below) const {
        return number_[below] >= number_[above] && number_[below] < number_[above] + size_[above];
    }
    /// The blocks in preorder: each is followed directly by the blocks that it dominates.
    const std::vector<BlockId>& preorder() const { return preorder_; }

private:
    void find_parents(const ControlFlow& flow);

    std::vector<BlockId> parent_;
    std::vector<std::uint32_t> number_;
    std::vector<std::uint32_t> size_;
    std::vector<BlockId> preorder_;
};

} // namespace stagesim::isa::analysis
