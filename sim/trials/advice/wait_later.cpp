#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"
#include "sim/findings/location.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/trials/advice/idea.hpp"

#include <fmt/format.h>

#include <set>

// Advice to wait later for a copy, since the work between its start and its wait hides its latency.
namespace stagesim::sim::advice {
namespace {

bool is_copy_wait(Opcode opcode) {
    return opcode == Opcode::wait_events || opcode == Opcode::wait_event_list ||
           opcode == Opcode::copy_wait || opcode == Opcode::bulk_wait || opcode == Opcode::bulk_wait_read;
}

class WaitMover {
public:
    explicit WaitMover(const Situation& situation)
        : situation_(situation), program_(situation.simplified), flow_(program_),
          aliasing_(program_, situation.device.lowering) {
        for (const Instruction* copy : flatten(program_)) {
            if (starts_copy(copy->opcode)) {
                destinations_.insert(aliasing_.array(copy->operands[0]));
                sources_.insert(aliasing_.array(copy->operands[1]));
            }
        }
    }

    std::optional<Idea> delay(Site wait) const {
        const std::vector<Instruction>& code = program_.blocks[wait.block].instructions;
        // The barrier that hands the copied data to the other work-items moves with the wait.
        const bool has_barrier = code[wait.index + 1].opcode == Opcode::barrier;
        const Site after{wait.block, wait.index + (has_barrier ? 2 : 1)};
        const Site target = last_place(after);
        Idea idea{situation_.place(code[wait.index].location)};
        if (target == after) {
            return std::nullopt;
        }
        Program moved = program_;
        std::vector<Instruction>& to = moved.blocks[target.block].instructions;
        const std::string where =
            to[target.index].opcode == Opcode::exit
                ? "the kernel's end"
                : "just before " + findings::line_name(program_, to[target.index].location);
        to.insert(to.begin() + target.index, code.begin() + wait.index, code.begin() + after.index);
        std::vector<Instruction>& from = moved.blocks[wait.block].instructions;
        from.erase(from.begin() + wait.index, from.begin() + after.index);
        idea.variants.push_back({fmt::format("Move this wait{} to {}: the work in between does not need the "
                                             "copy, and can hide it.",
                                             has_barrier ? " and its barrier" : "", where),
                                 std::move(moved)});
        return idea;
    }

private:
    bool needs_copy(const Instruction& instruction) const {
        if (!is_access(instruction)) {
            return orders_memory(instruction) || instruction.opcode == Opcode::exit;
        }
        const Array* array = aliasing_.array(instruction.operands[0]);
        return array == nullptr || destinations_.contains(array) ||
               (instruction.opcode != Opcode::load && sources_.contains(array));
    }

    /// The last place before the copy is needed that each work-item passes exactly once after `start`.
    Site last_place(Site start) const {
        const std::optional<std::uint32_t> loop = flow_.innermost_loop[start.block];
        const std::size_t end = loop ? flow_.loops[*loop].end : flow_.order.size();
        Site last = start;
        std::uint32_t farthest_target = 0;
        for (std::uint32_t position = flow_.position[start.block]; position < end; ++position) {
            const BlockId id = flow_.order[position];
            const Block& block = program_.blocks[id];
            const bool is_first = id == start.block;
            if (!is_first && !std::ranges::all_of(flow_.predecessors[id], [&](BlockId predecessor) {
                    return flow_.position[predecessor] >= flow_.position[start.block];
                })) {
                break;
            }
            const bool is_passed_once = farthest_target <= position && flow_.innermost_loop[id] == loop;
            for (std::uint32_t index = is_first ? start.index : 0; index < block.instructions.size();
                 ++index) {
                last = is_passed_once ? Site{id, index} : last;
                if (needs_copy(block.instructions[index])) {
                    return last;
                }
            }
            for (const BlockId successor : block.successors) {
                farthest_target = std::max(farthest_target, flow_.position[successor]);
            }
        }
        return last;
    }

    const Situation& situation_;
    const Program& program_;
    ControlFlow flow_;
    Aliasing aliasing_;
    std::set<const Array*> destinations_;
    std::set<const Array*> sources_;
};

} // namespace

Ideas wait_later(const Situation& situation) {
    if (!situation.matters({Stall::async_copy})) {
        return {};
    }
    const WaitMover mover(situation);
    const std::vector<Block>& blocks = situation.simplified.blocks;
    Ideas ideas;
    for (BlockId block = 0; block < blocks.size(); ++block) {
        for (std::uint32_t index = 0; index < blocks[block].instructions.size(); ++index) {
            const Instruction& wait = blocks[block].instructions[index];
            if (!is_copy_wait(wait.opcode) || ideas.size() == most_ideas_of_a_kind ||
                std::ranges::count(ideas, situation.place(wait.location), &Idea::location) > 0) {
                continue;
            }
            if (std::optional<Idea> idea = mover.delay({block, index})) {
                ideas.push_back(std::move(*idea));
            }
        }
    }
    return ideas;
}

} // namespace stagesim::sim::advice
