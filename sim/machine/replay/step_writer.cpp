#include "sim/machine/replay/step_writer.hpp"

#include "sim/machine/instructions/placed_access.hpp"
#include "sim/machine/replay/moves.hpp"
#include "sim/memory/vector_targets.hpp"

namespace stagesim::sim::machine {
namespace {

template <class T>
inline bool are_equal_in(const T* values, const T* expected, LaneMask lanes) {
    T differences = 0;
    for (unsigned first = 0; first < lanes_to_cover(lanes); first += chunk_lanes) {
        const auto chunk = static_cast<std::uint32_t>(lanes >> first);
#pragma omp simd reduction(| : differences)
        for (std::uint32_t lane = 0; lane < chunk_lanes; ++lane) {
            differences |= (values[first + lane] ^ expected[first + lane]) & (T{0} - (chunk >> lane & 1U));
        }
    }
    return differences == 0;
}

template <class T>
struct Guard {
    const T* values;
    const T* expected;
    LaneMask lanes;

    bool perform(Replay& /*replay*/) const {
        static const auto are_equal = VectorTargets<are_equal_in<T>>::widest();
        return are_equal(values, expected, lanes);
    }
};

struct ProposeValue {
    const std::uint64_t* value;
    std::uint64_t* agreed;

    bool perform(Replay& /*replay*/) const {
        *agreed = *value;
        return true;
    }
};

struct AgreeToValue {
    const std::uint64_t* values;
    LaneMask lanes;
    const std::uint64_t* agreed;

    bool perform(Replay& replay) const {
        return values[first_lane(lanes)] == *agreed &&
               replay.group.tools.is_uniform(values, lanes, lanes_to_cover(lanes));
    }
};

} // namespace

StepWriter::StepWriter(Replay& replay, Pool& pool, Recording& recording)
    : replay(replay), pool(pool), recording(recording),
      known_of_all_(replay.group.wavefronts.size() * replay.group.code.slot_count) {}

void StepWriter::choose(Wavefront& wavefront, LaneMask lanes) {
    wavefront_ = &wavefront;
    lanes_ = lanes;
    known_ = &known_of_all_[std::size_t{wavefront.number} * replay.group.code.slot_count];
}

Variation StepWriter::variation(std::span<const Slot> slots) const {
    Variation all;
    for (const Slot slot : slots) {
        all = all | variation(slot);
    }
    return all;
}

const void* StepWriter::kept_values(Slot slot) {
    const Registers& registers = wavefront_->registers;
    const unsigned covered = lanes_to_cover(lanes_);
    if (slot.is_wide) {
        return pool.keep_all(std::span(registers.wide(slot), covered)).data();
    }
    return pool.keep_all(std::span(registers.narrow(slot), covered)).data();
}

const void* StepWriter::input(Slot slot) {
    if (known(slot).in_memory != nullptr) {
        return known(slot).in_memory;
    }
    if (!slot.is_constant() && variation(slot).is_fixed() && (lanes_ & ~known(slot).stored) != 0) {
        return kept_values(slot);
    }
    store(slot);
    return wavefront_->registers.read(slot);
}

void StepWriter::store(Slot slot) {
    const LaneMask missing = slot.is_constant() ? 0 : lanes_ & ~known(slot).stored;
    if (missing != 0) {
        add_loop(blending_loop(slot.is_wide), wavefront_->registers.write(slot),
                 {known(slot).in_memory != nullptr ? known(slot).in_memory : kept_values(slot),
                  pool.keep(missing)});
        // A replay may skip a block of an open region.
        known(slot).stored |= is_open ? 0 : missing;
    }
}

const void* StepWriter::values_of(Slot slot) {
    return known(slot).in_memory != nullptr ? known(slot).in_memory : wavefront_->registers.read(slot);
}

void StepWriter::guard(Slot slot) {
    const LaneMask varying = variation(slot).lanes;
    if (varying == 0) {
        return;
    }
    if (slot.is_wide) {
        add(Guard<std::uint64_t>{static_cast<const std::uint64_t*>(values_of(slot)),
                                 static_cast<const std::uint64_t*>(kept_values(slot)), varying});
    } else {
        add(Guard<std::uint32_t>{static_cast<const std::uint32_t*>(values_of(slot)),
                                 static_cast<const std::uint32_t*>(kept_values(slot)), varying});
    }
    known(slot).variation = known(slot).variation.in(~varying);
}

const std::uint64_t* StepWriter::guard_agreement(Slot slot) {
    const std::uint64_t* agreed = nullptr;
    const auto* const replayed = static_cast<const std::uint64_t*>(input(slot));
    const std::uint64_t* const values = wavefront_->registers.wide(slot);
    for (LaneMask rest = lanes_; rest != 0;) {
        const unsigned leader = first_lane(rest);
        LaneMask agreeing = 0;
        for (const unsigned lane : EachLane(rest)) {
            agreeing |= values[lane] == values[leader] ? lane_bit(lane) : 0;
        }
        rest &= ~agreeing;
        const auto [entry, is_new] = agreements_.try_emplace(values[leader]);
        if (is_new) {
            replay.agreed.resize(std::max(replay.agreed.size(), agreements_.size()));
            entry->second = &replay.agreed[agreements_.size() - 1];
            add(ProposeValue{replayed + leader, entry->second});
        }
        agreed = entry->second;
        add(AgreeToValue{replayed, agreeing, agreed});
    }
    return agreed;
}

bool StepWriter::keeps_other_lanes(const Decoded& operation, Slot result) const {
    return operation.is_guarded || result.offset < replay.group.code.lasting_bytes;
}

void StepWriter::note_result(const Decoded& operation, Slot result, Variation variation) {
    Known& state = known(result);
    if (!keeps_other_lanes(operation, result)) {
        state = {};
    } else if (is_open) {
        // What an open region writes has varied since its start.
        return;
    }
    state.variation = state.variation.in(~lanes_) | variation.in(lanes_);
    state.stored = variation.in(lanes_).is_fixed() ? state.stored & ~lanes_ : state.stored | lanes_;
}

void StepWriter::compute(const Decoded& operation, Slot result, Variation variation, LaneLoop loop,
                         const std::array<const void*, 3>& inputs) {
    void* const place = wavefront_->registers.write(result);
    const bool others_vary = !known(result).variation.in(wavefront_->live & ~lanes_).is_fixed();
    if (keeps_other_lanes(operation, result) && (is_open || others_vary)) {
        add_loop(loop, replay.scratch.data(), inputs);
        add_loop(blending_loop(result.is_wide), place, {replay.scratch.data(), mask()});
    } else {
        add_loop(loop, place, inputs);
        known(result) = {};
    }
    note_result(operation, result, variation);
}

bool StepWriter::redirect_last_result(Slot slot, std::byte* place) {
    if (steps.empty() || steps.back().result != wavefront_->registers.read(slot) ||
        variation(slot).is_fixed()) {
        return false;
    }
    // A lane loop may write over an operand, but not over a part of it.
    const std::size_t bytes = replay.group.code.bytes_of(slot);
    const auto is_in_the_way = [&](const void* input) {
        const auto distance =
            reinterpret_cast<std::uintptr_t>(input) - reinterpret_cast<std::uintptr_t>(place);
        return distance != 0 && std::min(distance, 0 - distance) < bytes;
    };
    if (std::ranges::any_of(steps.back().inputs, is_in_the_way)) {
        return false;
    }
    steps.back().result = place;
    return true;
}

void StepWriter::end_run() {
    if (!steps.empty()) {
        recording.runs.push_back(pool.keep_all(std::span<const RecordedStep>(steps)));
        steps.clear();
    }
}

} // namespace stagesim::sim::machine
