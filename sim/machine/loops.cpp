#include "sim/machine/instructions/instructions.hpp"

#include <bit>
#include <utility>

// A loop that comes back to the same registers without changing memory is spinning. Its lanes are parked
// until something changes, which both lets other lanes run and proves a deadlock when nothing can.
namespace stagesim::sim::machine {
namespace {

/// Every loop is probed for spinning this often. A long probe lasts enough passes to cover short inner loops.
constexpr std::uint64_t passes_between_probes = 4096;
constexpr unsigned long_probe = 256;
/// A lower limit on instructions could come before the first probe, so each power of two then has one too.
constexpr std::uint64_t low_limit = std::uint64_t{1} << 24U;
/// A polling loop is probed whenever a pass changed nothing.
constexpr unsigned short_probe = 2;

/// A loop may wait for other lanes and still change something, such as a count of its tries. Yielding costs
/// reconvergence, so loops that do not look like polling yield rarely.
constexpr std::uint64_t polling_passes_per_turn = 1024;
/// Only other lanes can end an mbarrier's phase, so a loop that counts its tests of one yields much sooner.
constexpr std::uint64_t tests_per_turn = 8;

void start_probe(const WorkGroup& group, Wavefront& wavefront, Batch batch, unsigned passes) {
    SpinProbe& probe = wavefront.probe;
    probe.passes_left = passes;
    probe.batch = batch;
    probe.has_passed_other_latch = false;
    probe.changes = group.progress.changes;
    probe.changes_by_others = 0;
    probe.registers.assign(wavefront.registers.lasting().begin(), wavefront.registers.lasting().end());
}

const DecodedLoop& outermost_around(const WorkGroup& group, const DecodedLoop& loop) {
    const DecodedLoop* outermost = &loop;
    while (outermost->parent) {
        outermost = &group.code.loops[*outermost->parent];
    }
    return *outermost;
}

/// Whether these slots are known, and hold what they held in the snapshot.
bool are_unchanged(const WorkGroup& group, const Wavefront& wavefront,
                   const std::optional<std::vector<Slot>>& slots) {
    const auto is_unchanged = [&](Slot slot) {
        return std::memcmp(&wavefront.probe.registers[slot.offset], wavefront.registers.read(slot),
                           group.code.bytes_of(slot)) == 0;
    };
    return slots && std::ranges::all_of(*slots, is_unchanged);
}

std::optional<Spin> spin_if_come_round(const WorkGroup& group, Wavefront& wavefront, const DecodedLoop& loop,
                                       Batch batch) {
    SpinProbe& probe = wavefront.probe;
    --probe.passes_left;
    probe.has_passed_other_latch |= probe.batch.position != batch.position;
    if (probe.batch.position != batch.position || probe.batch.lanes != batch.lanes) {
        return std::nullopt;
    }
    const DecodedLoop& outermost = outermost_around(group, loop);
    if (are_unchanged(group, wavefront, outermost.controlling_slots)) {
        return Spin{batch, group.progress.changes, true};
    }
    // Lanes can leave a loop and come back to it only through the latch of a loop around it.
    const DecodedLoop& repeated = probe.has_passed_other_latch ? outermost : loop;
    if (probe.is_quiet(group.progress.changes) &&
        (are_unchanged(group, wavefront, repeated.effective_slots) ||
         std::ranges::equal(probe.registers, wavefront.registers.lasting()))) {
        // If others changed anything in the meantime, the lanes are woken to look again.
        return Spin{batch, probe.changes};
    }
    return std::nullopt;
}

void count_pass(const WorkGroup& group, Wavefront& wavefront, std::uint32_t number, LaneMask lanes) {
    const DecodedLoop& loop = group.code.loops[number];
    ++wavefront.pass_counts[number].passes;
    wavefront.pass_counts[number].lanes &= lanes;
    const auto counts = [&](Slot slot) {
        return static_cast<std::uint32_t*>(wavefront.registers.write(slot));
    };
    if (loop.pass_counter) {
        group.tools.increment(counts(*loop.pass_counter), lanes, group.code.padded_lanes);
    }
    static constexpr std::array<std::uint32_t, most_lanes> zeros{};
    for (const std::uint32_t inner : loop.inner_loops) {
        wavefront.pass_counts[inner] = {0, lanes};
        if (const std::optional<Slot>& counter = group.code.loops[inner].pass_counter) {
            group.tools.blend_narrow(counts(*counter), zeros.data(), lanes, group.code.padded_lanes);
        }
    }
}

} // namespace

bool pass_latch(WorkGroup& group, Wavefront& wavefront, const Decoded& latch, Batch batch) {
    const DecodedLoop& loop = group.code.loops[*latch.enclosing_loop];
    if (group.halt_if_due(wavefront, batch)) {
        return false;
    }
    if (wavefront.probe.passes_left != 0) {
        if (const std::optional<Spin> spin = spin_if_come_round(group, wavefront, loop, batch)) {
            wavefront.probe.passes_left = 0;
            wavefront.spinning.push_back(*spin);
            return false;
        }
    }
    const bool is_polling = loop.polling_instruction.has_value();
    const bool was_quiet =
        std::exchange(wavefront.changes_at_last_latch, group.progress.changes) == group.progress.changes;
    const bool probes_early = group.options.limits.instructions_per_wavefront < low_limit && !is_polling;
    ++wavefront.loop_passes;
    if (wavefront.loop_passes % passes_between_probes == 0 ||
        (probes_early && std::has_single_bit(wavefront.loop_passes))) {
        start_probe(group, wavefront, batch, long_probe);
    } else if (is_polling && was_quiet &&
               (wavefront.probe.passes_left == 0 || !wavefront.probe.is_quiet(group.progress.changes))) {
        start_probe(group, wavefront, batch, short_probe);
    }
    count_pass(group, wavefront, *latch.enclosing_loop, batch.lanes);
    const bool tests_in_vain =
        is_polling && was_quiet &&
        isa::has_trait(group.launch.instructions[*loop.polling_instruction]->opcode, isa::Trait::polls);
    if ((is_polling &&
         ++wavefront.polling_passes % (tests_in_vain ? tests_per_turn : polling_passes_per_turn) == 0) ||
        wavefront.loop_passes % passes_per_turn == 0) {
        wavefront.yielded.push_back({latch.targets[0], batch.lanes});
        return false;
    }
    return true;
}

void wake(WorkGroup& group, Wavefront& wavefront, Batch spinning) {
    const Decoded& latch = group.code.operations[spinning.position];
    const bool is_polling = group.code.loops[*latch.enclosing_loop].polling_instruction.has_value();
    // Probing at once keeps two spinners that store the same values from waking each other for ever.
    start_probe(group, wavefront, spinning, is_polling ? short_probe : long_probe);
    wavefront.make_ready({latch.targets[0], spinning.lanes});
}

} // namespace stagesim::sim::machine
