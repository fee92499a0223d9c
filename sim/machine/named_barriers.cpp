#include "sim/machine/named_barriers.hpp"

#include "sim/machine/instructions.hpp"

#include <fmt/format.h>

namespace stagesim::sim::machine {

void NamedBarriers::reset() {
    if (std::exchange(is_used_, false)) {
        barriers_ = {};
    }
}

void NamedBarriers::count_in(Barrier& barrier, const Wavefront& wavefront) {
    is_used_ = true;
    ++group_.changes;
    barrier.arrived += group_.attempt.wavefront_width;
    barrier.released.join(group_.ordering.release(wavefront.first_item, wavefront.existing));
}

void NamedBarriers::arrive(Wavefront& wavefront, std::span<const Batch> batches) {
    const decoding::Decoded& first = group_.code.operations[batches.front().position];
    const unsigned lane = first_lane(batches.front().lanes);
    const std::uint64_t name = wavefront.registers.get(first.operands[0], lane);
    const std::uint64_t expected = wavefront.registers.get(first.operands[1], lane);
    const unsigned width = group_.attempt.wavefront_width;
    Barrier& barrier = barriers_[name % count];
    bool do_lanes_agree = true;
    for (const Batch& batch : batches) {
        const decoding::Decoded& operation = group_.code.operations[batch.position];
        for (const unsigned other : EachLane(batch.lanes)) {
            do_lanes_agree &= wavefront.registers.get(operation.operands[0], other) == name &&
                              wavefront.registers.get(operation.operands[1], other) == expected;
        }
    }
    if (!do_lanes_agree || name >= count || expected % width != 0 ||
        (barrier.arrived != 0 && barrier.expected != expected)) {
        group_.log.add(checks::Kind::barrier_divergence, {first.index, "barrier"}, [&] {
            return checks::Description{
                fmt::format("{} comes to barrier {} with a count of {}",
                            group_.item_name(wavefront.first_item + lane), name, expected),
                fmt::format("Barriers are named 0 to {}, and a whole warp must name the same "
                            "one. The count must be a multiple of {}, and the same "
                            "for all that take part.",
                            count - 1, width)};
        });
    }
    barrier.expected = expected;
    count_in(barrier, wavefront);
    for (const Batch& batch : batches) {
        const decoding::Decoded& operation = group_.code.operations[batch.position];
        if (operation.instruction->opcode == isa::Opcode::named_barrier_arrive) {
            group_.step_aside(wavefront, {batch.position + 1, batch.lanes});
            continue;
        }
        for (const unsigned voter : EachLane(operation.operands.size() > 2 ? batch.lanes : 0)) {
            barrier.true_predicates += wavefront.registers.narrow(operation.operands[2])[voter];
        }
        barrier.waiters.push_back({&wavefront, batch});
    }
    release_if_complete(barrier);
}

bool NamedBarriers::release_if_complete(Barrier& barrier) {
    const std::uint64_t live_wavefronts = std::ranges::count_if(
        group_.wavefronts, [](const Wavefront& wavefront) { return wavefront.live != 0; });
    const std::uint64_t expected =
        barrier.expected != 0 ? barrier.expected : live_wavefronts * group_.attempt.wavefront_width;
    if (barrier.arrived == 0 || barrier.arrived < expected) {
        return false;
    }
    for (const auto& [wavefront, batch] : barrier.waiters) {
        group_.ordering.acquire(wavefront->first_item, batch.lanes, barrier.released);
        for (const decoding::Slot result : group_.code.operations[batch.position].results) {
            for (const unsigned lane : EachLane(batch.lanes)) {
                wavefront->registers.set(result, lane, barrier.true_predicates);
            }
            wavefront->taints.clear(result, batch.lanes);
        }
        wavefront->make_ready({batch.position + 1, batch.lanes});
    }
    barrier = {};
    return true;
}

/// `__syncthreads()` is barrier 0, so the warps that wait at one meet those that call it by its name.
void NamedBarriers::admit_unnamed() {
    Barrier& barrier = barriers_[0];
    for (Wavefront& wavefront : group_.wavefronts) {
        if (barrier.arrived == 0 || wavefront.waiting_for_group.empty()) {
            continue;
        }
        const Batch batch = wavefront.waiting_for_group.front();
        const decoding::Decoded& operation = group_.code.operations[batch.position];
        if (batch.lanes == wavefront.live && operation.instruction->opcode == isa::Opcode::barrier) {
            group_.observe(wavefront, operation, batch.lanes);
            wavefront.waiting_for_group.clear();
            count_in(barrier, wavefront);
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
