#include "sim/machine/instructions/unacknowledged_writes.hpp"

#include "sim/machine/work_group.hpp"

#include <utility>

namespace stagesim::sim::machine {

void UnacknowledgedWrites::reset() {
    epoch_ = 1;
    waits_.assign(group_.wavefronts.size(), {});
    blocks_.clear();
}

UnacknowledgedWrites::Waits& UnacknowledgedWrites::waits_of(std::uint32_t item) {
    return waits_[group_.wavefront_of(item).number];
}

void UnacknowledgedWrites::pass_barrier() {
    ++epoch_;
    for (Waits& waits : waits_) {
        waits.before_last_barrier = waits.instructions.size();
    }
}

void UnacknowledgedWrites::acknowledge(const Wait& wait) {
    waits_of(wait.waiter).instructions.push_back(wait.instruction);
}

void UnacknowledgedWrites::add(const Operation& write) {
    const auto wait = static_cast<std::uint32_t>(waits_of(write.starter).instructions.size());
    for (const Pieces& run : write.destination.footprint) {
        const Region& region = group_.memory[run.array];
        for (std::uint64_t offset = run.offset; offset < run.offset + run.bytes; ++offset) {
            WrittenByte& byte = byte_at(region.base + offset);
            const bool is_pending = byte.epoch != 0 && byte.wait == waits_of(byte.item).instructions.size();
            byte = {epoch_, wait, write.instruction, static_cast<std::uint16_t>(write.starter),
                    is_pending ? byte.stale : region.data[offset]};
        }
    }
}

bool UnacknowledgedWrites::overtake(const AddressUse& read, std::span<std::byte> bytes) {
    const Waits& own_waits = waits_of(read.actor);
    bool is_stale = false;
    for (std::size_t position = 0; position < bytes.size(); ++position) {
        const WrittenByte& written = byte_at(read.address + position);
        const Waits& waits = waits_of(written.item);
        const bool is_own = &waits == &own_waits;
        // With no barrier since another wavefront's write, the fault is a race, and no ack would mend it.
        if (written.epoch == 0 || (!is_own && written.epoch == epoch_)) {
            continue;
        }
        // Another wavefront's wait counts only if a barrier has put it before this read.
        if (written.wait < (is_own ? waits.instructions.size() : waits.before_last_barrier)) {
            group_.tell(AcknowledgementUsed{waits.instructions[written.wait]});
            continue;
        }
        bytes[position] = written.stale;
        if (!std::exchange(is_stale, true)) {
            group_.tell(StaleRead{read, written.instruction, written.item});
        }
    }
    return is_stale;
}

} // namespace stagesim::sim::machine
