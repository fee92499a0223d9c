#include "sim/machine/instructions/named_barriers.hpp"

#include "isa/program/opcode_families.hpp"
#include "sim/machine/instructions/instructions.hpp"

#include <utility>

namespace stagesim::sim::machine {

void NamedBarriers::reset() {
    if (std::exchange(is_used_, false)) {
        barriers_ = {};
    }
}

void NamedBarriers::count_in(Barrier& barrier, const Wavefront& wavefront, const Decoded& operation) {
    is_used_ = true;
    ++group_.progress.changes;
    barrier.arrived += group_.configuration.wavefront_width;
    group_.tell(
        NamedBarrierReached{name_of(barrier), {operation.index, wavefront.first_item, wavefront.existing}});
}

void NamedBarriers::arrive(Wavefront& wavefront, std::span<const Batch> batches) {
    const Decoded& first = group_.code.operations[batches.front().position];
    const unsigned lane = first_lane(batches.front().lanes);
    const std::uint64_t name = wavefront.registers.get(first.operands[0], lane);
    const std::uint64_t expected = wavefront.registers.get(first.operands[1], lane);
    const unsigned width = group_.configuration.wavefront_width;
    const std::size_t names = first.instruction->attributes.is_collective ? count_with_tiles : count;
    Barrier& barrier = barriers_[name % names];
    bool do_lanes_agree = true;
    for (const Batch& batch : batches) {
        const Decoded& operation = group_.code.operations[batch.position];
        for (const unsigned other : EachLane(batch.lanes)) {
            do_lanes_agree &= wavefront.registers.get(operation.operands[0], other) == name &&
                              wavefront.registers.get(operation.operands[1], other) == expected;
        }
    }
    if (!do_lanes_agree || name >= names || expected % width != 0 ||
        (barrier.arrived != 0 && barrier.expected != expected)) {
        group_.tell(NamedBarrierMisuse{first.index, wavefront.first_item + lane, name, expected});
    }
    barrier.expected = expected;
    count_in(barrier, wavefront, first);
    for (const Batch& batch : batches) {
        const Decoded& operation = group_.code.operations[batch.position];
        switch (isa::as<isa::NamedBarrierOpcode>(operation.instruction->opcode)) {
        case isa::NamedBarrierOpcode::named_barrier_arrive:
            group_.continue_after_signal(wavefront, {batch.position + 1, batch.lanes});
            break;
        case isa::NamedBarrierOpcode::named_barrier_sync:
            for (const unsigned voter : EachLane(operation.operands.size() > 2 ? batch.lanes : 0)) {
                barrier.true_predicates += wavefront.registers.narrow(operation.operands[2])[voter];
            }
            barrier.waiters.push_back({&wavefront, batch});
            break;
        }
    }
    release_if_complete(barrier);
}

bool NamedBarriers::release_if_complete(Barrier& barrier) {
    const std::uint64_t live_wavefronts = std::ranges::count_if(
        group_.wavefronts, [](const Wavefront& wavefront) { return wavefront.live != 0; });
    const std::uint64_t expected =
        barrier.expected != 0 ? barrier.expected : live_wavefronts * group_.configuration.wavefront_width;
    if (barrier.arrived == 0 || barrier.arrived < expected) {
        return false;
    }
    std::vector<LanesAt> waiters;
    for (const auto& [wavefront, batch] : barrier.waiters) {
        waiters.push_back({group_.code.operations[batch.position].index, wavefront->first_item, batch.lanes});
        for (const Slot result : group_.code.operations[batch.position].results) {
            for (const unsigned lane : EachLane(batch.lanes)) {
                wavefront->registers.set(result, lane, barrier.true_predicates);
            }
            wavefront->taints.clear(result, batch.lanes);
        }
        wavefront->make_ready({batch.position + 1, batch.lanes});
    }
    group_.tell(NamedBarrierCompleted{name_of(barrier), waiters});
    barrier = {};
    return true;
}

/// `__syncthreads()` is barrier 0, so warps that wait at one synchronise with warps that call `bar.sync 0`.
void NamedBarriers::admit_unnamed() {
    Barrier& barrier = barriers_[0];
    for (Wavefront& wavefront : group_.wavefronts) {
        if (barrier.arrived == 0 || wavefront.waiting_for_group.empty()) {
            continue;
        }
        const Batch batch = wavefront.waiting_for_group.front();
        const Decoded& operation = group_.code.operations[batch.position];
        if (batch.lanes == wavefront.live && operation.instruction->opcode == isa::Opcode::barrier) {
            group_.observe(wavefront, operation, batch.lanes);
            wavefront.waiting_for_group.clear();
            count_in(barrier, wavefront, operation);
            barrier.waiters.push_back({&wavefront, batch});
        }
    }
}

bool NamedBarriers::release_complete() {
    if (!is_used_) {
        return false;
    }
    admit_unnamed();
    return std::ranges::any_of(barriers_, [&](Barrier& barrier) { return release_if_complete(barrier); });
}

} // namespace stagesim::sim::machine
