#include "isa/analysis/dominators.hpp"

namespace stagesim::isa::analysis {

Dominators::Dominators(const ControlFlow& flow)
    : parent_(flow.position.size(), ControlFlow::unreachable), number_(flow.position.size()),
      size_(flow.position.size(), 1), preorder_(flow.order.size()) {
    find_parents(flow);
    for (std::size_t position = flow.order.size() - 1; position > 0; --position) {
        const BlockId block = flow.order[position];
        size_[parent_[block]] += size_[block];
    }
    std::vector<std::uint32_t> numbered(flow.position.size(), 1);
    for (std::size_t position = 1; position < flow.order.size(); ++position) {
        const BlockId block = flow.order[position];
        const BlockId above = parent_[block];
        number_[block] = number_[above] + numbered[above];
        numbered[above] += size_[block];
        preorder_[number_[block]] = block;
    }
}

// Cooper, Harvey and Kennedy's iteration.
void Dominators::find_parents(const ControlFlow& flow) {
    const auto common_ancestor = [&](BlockId first, BlockId second) {
        while (first != second) {
            BlockId& later = flow.position[first] > flow.position[second] ? first : second;
            later = parent_[later];
        }
        return first;
    };
    parent_[0] = 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (std::size_t position = 1; position < flow.order.size(); ++position) {
            const BlockId block = flow.order[position];
            const std::vector<BlockId>& predecessors = flow.predecessors[block];
            std::optional<BlockId> ancestor;
            // Take the latest predecessor first, so that a long chain of early exits is walked only once.
            for (auto from = predecessors.rbegin(); from != predecessors.rend(); ++from) {
                if (parent_[*from] != ControlFlow::unreachable) {
                    ancestor = common_ancestor(ancestor.value_or(*from), *from);
                }
            }
            has_changed = has_changed || parent_[block] != ancestor;
            parent_[block] = *ancestor;
        }
    }
}

} // namespace stagesim::isa::analysis
