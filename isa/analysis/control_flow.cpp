#include "isa/analysis/control_flow.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <fmt/format.h>

namespace stagesim::isa::analysis {
namespace {

/// Bounds the recursion below; Limits::nesting is the limit that users meet.
constexpr unsigned deepest_loop_nest = 2048;

/// Splits a region into its strongly connected components (Kosaraju), and each cycle again without the edges
/// into its header. Unlike dominators, this copes with loops that have several entries.
class LoopFinder {
public:
    LoopFinder(const Program& program, ControlFlow& flow)
        : program_(program), flow_(flow), region_(program.blocks.size()), visited_(program.blocks.size()) {}

    void run() {
        const std::vector<BlockId> reachable = reverse_postorder(0, 0);
        for (const BlockId block : reachable) {
            for (const BlockId successor : program_.blocks[block].successors) {
                flow_.predecessors[successor].push_back(block);
            }
        }
        place_components(reachable, 0, std::nullopt, 0);
    }

private:
    std::vector<BlockId> reverse_postorder(BlockId start, std::uint32_t region) {
        const std::uint32_t search = ++searches_;
        std::vector<BlockId> finished;
        std::vector<std::pair<BlockId, std::size_t>> path{{start, program_.blocks[start].successors.size()}};
        visited_[start] = search;
        while (!path.empty()) {
            auto& [block, successors_left] = path.back();
            if (successors_left == 0) {
                finished.push_back(block);
                path.pop_back();
                continue;
            }
            // The last successor first, so that a branch's true arm comes out before its false arm.
            const BlockId next = program_.blocks[block].successors[--successors_left];
            if (region_[next] == region && visited_[next] != search) {
                visited_[next] = search;
                path.emplace_back(next, program_.blocks[next].successors.size());
            }
        }
        std::ranges::reverse(finished);
        return finished;
    }

    /// Moves the blocks of `region` that reach `header` to a new region. Returns whether they form a cycle.
    bool claim_component(BlockId header, std::uint32_t region) {
        const std::uint32_t component = ++regions_;
        bool is_cycle = false;
        std::vector<BlockId> pending{header};
        region_[header] = component;
        while (!pending.empty()) {
            const BlockId block = pending.back();
            pending.pop_back();
            for (const BlockId predecessor : flow_.predecessors[block]) {
                is_cycle = is_cycle || predecessor == header;
                if (region_[predecessor] == region) {
                    region_[predecessor] = component;
                    pending.push_back(predecessor);
                }
            }
        }
        return is_cycle;
    }

    void place(BlockId block, std::optional<std::uint32_t> loop) {
        flow_.position[block] = flow_.order.size();
        flow_.order.push_back(block);
        flow_.innermost_loop[block] = loop;
        region_[block] = ++regions_;
    }

    void place_components(const std::vector<BlockId>& blocks, std::uint32_t region,
                          std::optional<std::uint32_t> enclosing, unsigned depth) {
        if (depth > deepest_loop_nest) {
            throw Error(
                fmt::format("the kernel nests loops more than {} deep; flatten them", deepest_loop_nest));
        }
        for (const BlockId block : blocks) {
            if (region_[block] != region) {
                continue;
            }
            if (!claim_component(block, region)) {
                place(block, enclosing);
                continue;
            }
            const std::uint32_t body = region_[block];
            const auto loop = static_cast<std::uint32_t>(flow_.loops.size());
            flow_.loops.push_back({block, enclosing, static_cast<std::uint32_t>(flow_.order.size())});
            const std::vector<BlockId> members = reverse_postorder(block, body);
            place(block, loop);
            place_components(members, body, loop, depth + 1);
            flow_.loops[loop].end = flow_.order.size();
        }
    }

    const Program& program_;
    ControlFlow& flow_;
    std::vector<std::uint32_t> region_;
    std::vector<std::uint32_t> visited_;
    std::uint32_t regions_ = 0;
    std::uint32_t searches_ = 0;
};

} // namespace

ControlFlow::ControlFlow(const Program& program)
    : position(program.blocks.size(), unreachable), predecessors(program.blocks.size()),
      innermost_loop(program.blocks.size()) {
    LoopFinder(program, *this).run();
}

} // namespace stagesim::isa::analysis
