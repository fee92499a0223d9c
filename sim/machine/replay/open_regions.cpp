#include "sim/machine/replay/open_regions.hpp"

#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/replay/values.hpp"

#include <utility>

namespace stagesim::sim::machine {
namespace {

/// Every pass through a branch records its whole region, however little of that runs.
constexpr std::uint32_t longest_region = 2000;

struct Gather {
    LaneMask* waiting;
    const LaneMask* lanes;

    bool perform(Replay& /*replay*/) const {
        *waiting |= *lanes;
        return true;
    }
};

struct Fork {
    const std::uint32_t* conditions;
    const LaneMask* lanes;
    std::array<LaneMask*, 2> targets;
    const Decoded* branch;

    bool perform(Replay& replay) const {
        const LaneMask taken = replay.group.tools.lanes_unequal_to(conditions, 0, lanes_to_cover(*lanes));
        replay.group.note_branch(branch->index, *lanes, *lanes & taken);
        *targets[0] |= *lanes & taken;
        *targets[1] |= *lanes & ~taken;
        return true;
    }
};

struct EnterBlock {
    LaneMask* waiting;
    std::ptrdiff_t distance_to_next = 0;
    std::uint64_t executed = 0;
    std::uint64_t work = 0;
    std::uint64_t work_per_lane = 0;

    std::ptrdiff_t perform(Replay& replay) const {
        replay.open_lanes = std::exchange(*waiting, 0);
        if (replay.open_lanes == 0) {
            return distance_to_next;
        }
        replay.open_totals.executed += executed;
        replay.open_totals.work += work + work_per_lane * std::popcount(replay.open_lanes);
        return 1;
    }
};

/// The end of a latch's block.
struct Repeat {
    LaneMask* header;
    std::ptrdiff_t distance_to_header;

    std::ptrdiff_t perform(Replay& replay) const {
        *header |= replay.open_lanes;
        const bool may_go_on =
            replay.open_totals.work <= replay.recording->open_work_limit && replay.group.is_wanted();
        return may_go_on ? distance_to_header : RecordedStep::mismatch;
    }
};

std::span<const std::uint32_t> targets_of(const Decoded& operation) {
    const bool has_one = operation.action == Action::jump || operation.action == Action::latch;
    return std::span(operation.targets).first(operation.action == Action::branch ? 2 : has_one ? 1 : 0);
}

bool can_be_open(const Code& code, const Decoded& operation) {
    if (operation.action == Action::latch) {
        return !code.loops[*operation.enclosing_loop].polling_instruction;
    }
    const bool is_plain_access =
        operation.action == Action::access && operation.instruction->attributes.matrix_lanes == 0;
    return !operation.is_guarded && (is_plain_access || !targets_of(operation).empty() ||
                                     isa::is_speculable(operation.instruction->opcode));
}

/// Recording a region computes in the wavefront's own registers. This puts back what they held.
class SavedSlots {
public:
    SavedSlots(StepWriter& writer, std::span<const Slot> slots) : writer_(writer), slots_(slots) {
        for (const Slot slot : slots) {
            const std::span bytes = bytes_of(slot);
            values_.insert(values_.end(), bytes.begin(), bytes.end());
            known_.push_back(writer.known(slot));
        }
    }

    void restore_values() {
        const std::byte* next = values_.data();
        for (const Slot slot : slots_) {
            const std::span bytes = bytes_of(slot);
            std::copy_n(std::exchange(next, next + bytes.size()), bytes.size(), bytes.begin());
        }
    }

    void restore_knowledge() {
        for (std::size_t index = 0; index < slots_.size(); ++index) {
            writer_.known(slots_[index]) = known_[index];
        }
    }

private:
    std::span<std::byte> bytes_of(Slot slot) const {
        return {static_cast<std::byte*>(writer_.wavefront().registers.write(slot)),
                writer_.replay.group.code.bytes_of(slot)};
    }

    StepWriter& writer_;
    std::span<const Slot> slots_;
    std::vector<std::byte> values_;
    std::vector<StepWriter::Known> known_;
};

} // namespace

std::optional<OpenRegion> OpenRegions::find_region(std::uint32_t branch) const {
    OpenRegion region{branch + 1, std::ranges::max(code_.operations[branch].targets)};
    for (std::uint32_t position = region.begin; position < region.end; ++position) {
        const Decoded& operation = code_.operations[position];
        if (!can_be_open(code_, operation) || region.end - region.begin > longest_region) {
            return std::nullopt;
        }
        for (const std::uint32_t target : targets_of(operation)) {
            region.end = std::max(region.end, target);
            if (target < region.begin) {
                // The loop's earlier operations belong to the region too, so the search starts again there.
                region.begin = target;
                position = target - 1;
            }
        }
    }
    for (std::uint32_t position = region.begin; position < region.end; ++position) {
        std::ranges::copy(code_.operations[position].results, std::back_inserter(region.written));
    }
    std::ranges::sort(region.written, {}, &Slot::number);
    const auto repeated = std::ranges::unique(region.written, {}, &Slot::number);
    region.written.erase(repeated.begin(), repeated.end());
    return region;
}

LaneMask* OpenRegions::waiting_at(const OpenRegion& region, std::uint32_t position) {
    std::vector<LaneMask>& waiting = writer_.replay.waiting;
    return position == region.end ? &waiting.back() : &waiting[position];
}

void OpenRegions::add_fork(const OpenRegion& region, const Decoded& terminator) {
    const LaneMask lanes = writer_.lanes();
    const auto [first, second] = terminator.targets;
    if (terminator.action == Action::jump) {
        possible_[first - region.begin] |= lanes;
        if (first != region.end) {
            writer_.add(Gather{waiting_at(region, first), writer_.mask()});
        }
        return;
    }
    const Slot condition = terminator.inputs[0];
    const LaneMask either = writer_.variation(condition).lanes;
    const LaneMask taken = writer_.replay.group.tools.lanes_unequal_to(
        writer_.wavefront().registers.narrow(condition), 0, lanes_to_cover(lanes));
    possible_[first - region.begin] |= either | (lanes & taken);
    possible_[second - region.begin] |= either | (lanes & ~taken);
    writer_.add(Fork{static_cast<const std::uint32_t*>(writer_.input(condition)),
                     writer_.mask(),
                     {waiting_at(region, first), waiting_at(region, second)},
                     &terminator});
}

/// `last` is the position of the block's terminator.
bool OpenRegions::record_block(const OpenRegion& region, std::uint32_t begin, std::uint32_t last) {
    const std::size_t first_step = writer_.steps.size();
    writer_.steps.emplace_back();
    EnterBlock entry{waiting_at(region, begin)};
    for (std::uint32_t position = begin; position <= last; ++position) {
        const Decoded& operation = code_.operations[position];
        entry.work += operation.weight;
        entry.executed += operation.action == Action::latch ? 0 : 1;
        if (operation.action == Action::access) {
            const std::optional<unsigned> lane_cost = accesses_.record(operation);
            if (!lane_cost) {
                return false;
            }
            entry.work_per_lane += *lane_cost;
        } else if (position != last) {
            entry.work_per_lane += lane_weight_of(operation);
            record_value(writer_, operation);
            compute_values(writer_.replay.group, writer_.wavefront(), operation, writer_.lanes());
        } else if (operation.action != Action::latch) {
            add_fork(region, operation);
        }
    }
    // A latch's own step follows.
    const bool is_latch = code_.operations[last].action == Action::latch;
    entry.distance_to_next =
        std::ssize(writer_.steps) - static_cast<std::ptrdiff_t>(first_step) + (is_latch ? 1 : 0);
    writer_.steps[first_step] = writer_.step_for(entry);
    return true;
}

bool OpenRegions::record_blocks(const OpenRegion& region, std::uint32_t branch) {
    Wavefront& wavefront = writer_.wavefront();
    possible_.assign(region.end - region.begin + 1, 0);
    LaneMask everyone = writer_.lanes();
    add_fork(region, code_.operations[branch]);
    for (const Batch& batch : wavefront.ready) {
        if (batch.position < region.end) {
            everyone |= batch.lanes;
            possible_[batch.position - region.begin] |= batch.lanes;
            writer_.add(Gather{waiting_at(region, batch.position), writer_.pool.keep(batch.lanes)});
        }
    }
    writer_.choose(wavefront, everyone);
    for (const Slot slot : region.written) {
        if (slot.offset < code_.lasting_bytes) {
            writer_.store(slot);
            writer_.known(slot).variation =
                writer_.known(slot).variation | Variation::with_data().in(everyone);
        }
    }
    for (std::uint32_t position = region.begin; position < region.end; ++position) {
        if (const Decoded& latch = code_.operations[position]; latch.action == Action::latch) {
            possible_[position - region.begin] = possible_[latch.targets[0] - region.begin] = everyone;
        }
    }

    writer_.is_open = true;
    std::vector<std::ptrdiff_t> first_steps(possible_.size());
    for (std::uint32_t begin = region.begin, last = begin; begin < region.end; begin = ++last) {
        while (targets_of(code_.operations[last]).empty()) {
            ++last;
        }
        first_steps[begin - region.begin] = std::ssize(writer_.steps);
        writer_.choose(wavefront, possible_[begin - region.begin]);
        if (writer_.lanes() != 0 && !record_block(region, begin, last)) {
            return false;
        }
        if (const Decoded& latch = code_.operations[last]; latch.action == Action::latch) {
            writer_.add(Repeat{waiting_at(region, latch.targets[0]),
                               first_steps[latch.targets[0] - region.begin] - std::ssize(writer_.steps)});
        }
    }
    return true;
}

const OpenRegion* OpenRegions::record(std::uint32_t branch) {
    const auto [entry, is_new] = regions_.try_emplace(branch);
    if (is_new) {
        entry->second = find_region(branch);
    }
    Wavefront& wavefront = writer_.wavefront();
    const bool is_earliest = wavefront.ready.empty() || wavefront.ready.back().position > branch;
    // Unwritten values would spread in another way in each work-group.
    if (!entry->second || !is_earliest || wavefront.taints.any()) {
        return nullptr;
    }
    const OpenRegion& region = *entry->second;
    const LaneMask lanes = writer_.lanes();
    const std::size_t steps_before = writer_.steps.size();
    SavedSlots saved(writer_, region.written);
    const StepWriter::Known of_condition = writer_.known(code_.operations[branch].inputs[0]);
    const bool is_recorded = record_blocks(region, branch);
    writer_.is_open = false;
    writer_.choose(wavefront, lanes);
    saved.restore_values();
    if (!is_recorded) {
        saved.restore_knowledge();
        writer_.known(code_.operations[branch].inputs[0]) = of_condition;
        writer_.steps.resize(steps_before);
    }
    return is_recorded ? &region : nullptr;
}

} // namespace stagesim::sim::machine
