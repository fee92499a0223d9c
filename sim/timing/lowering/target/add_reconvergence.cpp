#include "isa/analysis/dominators.hpp"
#include "sim/timing/lowering/analysis/dependences.hpp"
#include "sim/timing/lowering/analysis/uniformity.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {

// From Volta on, nvcc puts a BSSY in front of a branch at which the lanes may part, and a BSYNC where they
// meet again.
void add_reconvergence(Program& program, const LoweringOptions& /*options*/) {
    const ControlFlow flow(program);
    const Dominators dominators(flow);
    const Uniformity uniformity(program);
    const auto is_meeting_place = [&](BlockId block) {
        unsigned ways_in = 0;
        bool have_parted = uniformity.diverges(program.blocks[dominators.parent(block)]);
        bool ends_loop = false;
        for (const BlockId from : flow.predecessors[block]) {
            const std::optional<std::uint32_t> loop = flow.innermost_loop[from];
            if (flow.position[from] < flow.position[block]) {
                ++ways_in;
                have_parted = have_parted || uniformity.diverges(program.blocks[from]);
                ends_loop = ends_loop || (loop && flow.loops[*loop].end == flow.position[block]);
            }
        }
        return have_parted && (ways_in > 1 || ends_loop);
    };
    for (const BlockId id : flow.order) {
        Block& block = program.blocks[id];
        if (id == 0 || block.instructions.front().opcode == Opcode::exit || !is_meeting_place(id)) {
            continue;
        }
        const std::optional<std::uint32_t> loop = flow.innermost_loop[id];
        if (loop && flow.loops[*loop].header == id) {
            continue;
        }
        std::array markers{marker(Marker::integer, "note where the lanes meet again"),
                           marker(Marker::branch, "wait for the lanes to meet again")};
        for (Instruction& each : markers) {
            each.location = program.blocks[dominators.parent(id)].instructions.back().location;
        }
        const auto start = block.instructions.begin() + (body_of(block).data() - block.instructions.data());
        block.instructions.insert(start, markers.begin(), markers.end());
    }
}

} // namespace stagesim::sim::lowering
