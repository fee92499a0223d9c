#include "sim/trials/atomic_order.hpp"

#include <algorithm>
#include <set>

namespace stagesim::sim::trials {
namespace {

std::uint8_t fences_covering(isa::Space space) {
    if (space == isa::Space::generic) {
        return isa::all_fences;
    }
    return space == isa::Space::local ? isa::local_fence : isa::global_fence;
}

/// The fence flags of the spaces whose atomics give another result in another order.
std::uint8_t spaces_with_ordered_atomics(const checks::CheckedLaunch& launch) {
    std::set<isa::RegisterId> read;
    for (const isa::Instruction* instruction : launch.instructions) {
        for (const isa::Value& operand : instruction->operands) {
            if (operand.is_register()) {
                read.insert(operand.id());
            }
        }
    }
    std::uint8_t spaces = 0;
    for (const std::uint8_t fence : {isa::local_fence, isa::global_fence}) {
        std::set<std::pair<isa::Operation, isa::Type>> kinds;
        for (const isa::Instruction* atomic : launch.instructions) {
            if (atomic->opcode != isa::Opcode::atomic ||
                (fences_covering(atomic->attributes.space) & fence) == 0) {
                continue;
            }
            kinds.emplace(atomic->attributes.operation, isa::component_type(*atomic));
            const bool is_result_used = !atomic->results.empty() && read.contains(atomic->results[0].id());
            if (is_result_used || !isa::info(atomic->attributes.operation).commutes || kinds.size() > 1) {
                spaces |= fence;
            }
        }
    }
    return spaces;
}

bool counts_arrivals(isa::Opcode opcode) {
    return isa::family_of(opcode) == isa::Family::mbarrier ||
           isa::family_of(opcode) == isa::Family::named_barrier;
}

} // namespace

AtomicOrder::AtomicOrder(const checks::CheckedLaunch& launch)
    : launch_(launch), first_of_block_(isa::first_indices(launch.program)) {
    const std::uint8_t ordered_spaces = spaces_with_ordered_atomics(launch);
    for (const isa::Block& block : launch.program.blocks) {
        for (const isa::Instruction& instruction : block.instructions) {
            if (instruction.opcode == isa::Opcode::atomic) {
                sensitive_in_.push_back(fences_covering(instruction.attributes.space) & ordered_spaces);
            } else {
                sensitive_in_.push_back(counts_arrivals(instruction.opcode) ? isa::local_fence : 0);
            }
        }
    }
}

bool AtomicOrder::is_changed_by(std::span<const std::uint8_t> ignored_fences) const {
    return is_upset(ignored_fences, isa::local_fence) || is_upset(ignored_fences, isa::global_fence);
}

bool AtomicOrder::is_upset(std::span<const std::uint8_t> ignored_fences, std::uint32_t fence) const {
    const std::vector<isa::Block>& blocks = launch_.program.blocks;
    std::vector<std::optional<Behind>> at_entry(blocks.size());
    at_entry[0] = Behind::nothing;
    for (std::vector<isa::BlockId> pending{0}; !pending.empty();) {
        const isa::BlockId id = pending.back();
        pending.pop_back();
        Behind behind = *at_entry[id];
        std::uint32_t index = first_of_block_[id];
        for (const isa::Instruction& instruction : blocks[id].instructions) {
            const bool has_fence =
                instruction.opcode == isa::Opcode::barrier &&
                (!instruction.operands[0].is_immediate() || (instruction.operands[0].bits & fence) != 0);
            if ((sensitive_in_[index] & fence) != 0) {
                if (behind == Behind::atomic_then_dropped_barrier) {
                    return true;
                }
                behind = Behind::atomic;
            } else if (has_fence && behind != Behind::nothing) {
                const bool is_dropped = (ignored_fences[index] & fence) != 0;
                behind = is_dropped ? Behind::atomic_then_dropped_barrier : Behind::nothing;
            }
            ++index;
        }
        for (const isa::BlockId successor : blocks[id].successors) {
            if (at_entry[successor] < behind) {
                at_entry[successor] = behind;
                pending.push_back(successor);
            }
        }
    }
    return false;
}

} // namespace stagesim::sim::trials
