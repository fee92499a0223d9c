#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/dominators.hpp"
#include "tests/support/catch.hpp"

#include <random>
#include <set>

namespace stagesim::isa::analysis {
namespace {

Program random_graph(std::mt19937& random) {
    Program program;
    program.blocks.resize(1 + random() % 12);
    for (Block& block : program.blocks) {
        block.successors.resize(random() % 3);
        std::ranges::generate(block.successors, [&] { return random() % program.blocks.size(); });
    }
    return program;
}

/// The blocks that the entry reaches without passing through `removed`.
std::set<BlockId> reached_without(const Program& program, BlockId removed) {
    std::set<BlockId> reached;
    std::vector<BlockId> pending{0};
    while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        if (block != removed && reached.insert(block).second) {
            std::ranges::copy(program.blocks[block].successors, std::back_inserter(pending));
        }
    }
    return reached;
}

} // namespace

TEST_CASE("in any graph, only an edge to the header of an enclosing loop goes backward") {
    std::mt19937 random(1);
    for (int graph = 0; graph < 2000; ++graph) {
        const Program program = random_graph(random);
        const ControlFlow flow(program);
        REQUIRE(flow.order.front() == 0);
        for (const BlockId block : flow.order) {
            for (const BlockId successor : program.blocks[block].successors) {
                REQUIRE(flow.position[successor] != ControlFlow::unreachable);
                if (flow.position[successor] <= flow.position[block]) {
                    const Loop& loop = flow.loops.at(flow.innermost_loop[successor].value());
                    REQUIRE(loop.header == successor);
                    REQUIRE(flow.contains(loop, block));
                }
            }
        }
    }
}

TEST_CASE("a block dominates exactly those that cannot be reached without it") {
    std::mt19937 random(2);
    for (int graph = 0; graph < 500; ++graph) {
        const Program program = random_graph(random);
        const ControlFlow flow(program);
        const Dominators dominators(flow);
        for (const BlockId above : flow.order) {
            const std::set<BlockId> reached = reached_without(program, above);
            for (const BlockId below : flow.order) {
                REQUIRE(dominators.dominates(above, below) == !reached.contains(below));
            }
        }
    }
}

} // namespace stagesim::isa::analysis
