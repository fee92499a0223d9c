#pragma once

#include "sim/machine/replay/pool.hpp"
#include "sim/machine/replay/replay.hpp"

namespace stagesim::sim::machine {

/// The lanes in which a value may be another in another work-group. In the rest it is fixed: the
/// interpreter's register holds it, and no step computes it.
struct Variation {
    LaneMask lanes = 0;
    /// Of those, the lanes in which it comes from a buffer. Such a value is unlikely to be the same again.
    LaneMask by_data = 0;

    static constexpr Variation by_group() { return {~LaneMask{0}, 0}; }
    static constexpr Variation with_data() { return {~LaneMask{0}, ~LaneMask{0}}; }

    bool is_fixed() const { return lanes == 0; }
    Variation in(LaneMask chosen) const { return {lanes & chosen, by_data & chosen}; }
    /// For a value that passes between lanes.
    Variation in_every_lane() const {
        return by_data != 0 ? with_data() : is_fixed() ? Variation{} : by_group();
    }
    Variation operator|(Variation other) const { return {lanes | other.lanes, by_data | other.by_data}; }
};

/// Writes the steps of a recording, and follows which values vary. Each call concerns the chosen lanes.
class StepWriter {
public:
    /// What is known about a slot of a wavefront.
    struct Known {
        Variation variation;
        /// The lanes in which the slot also holds the value in a replay. Those that vary are among them, or
        /// in memory.
        LaneMask stored = 0;
        /// If set, no step has loaded the values: they are read where they lie in memory.
        const void* in_memory = nullptr;
    };

    StepWriter(Replay& replay, Pool& pool, Recording& recording);

    void choose(Wavefront& wavefront, LaneMask lanes);
    Wavefront& wavefront() const { return *wavefront_; }
    LaneMask lanes() const { return lanes_; }
    /// Where a replay finds the lanes.
    const LaneMask* mask() { return is_open ? &replay.open_lanes : pool.keep(lanes_); }

    Known& known(Slot slot) { return known_[slot.number]; }
    Variation variation(Slot slot) const { return known_[slot.number].variation.in(lanes_); }
    Variation variation(std::span<const Slot> slots) const;

    /// Where a replay finds the slot's values.
    const void* input(Slot slot);
    /// Makes a replay's own slot hold the values, for a step that reads the registers by itself.
    void store(Slot slot);
    /// Adds a step that is a mismatch unless the slot has its present values. From there on they are fixed.
    void guard(Slot slot);
    /// Adds steps that are a mismatch unless the lanes agree with all that have had the same value here,
    /// since `forget_agreements`. Returns where a replay finds the last of these values.
    const std::uint64_t* guard_agreement(Slot slot);
    void forget_agreements() { agreements_.clear(); }

    /// Notes a result that needs no step, or that an action has written in the chosen lanes.
    void note_result(const Decoded& operation, Slot result, Variation variation);
    /// Adds the steps that compute a result with a lane loop.
    void compute(const Decoded& operation, Slot result, Variation variation, LaneLoop loop,
                 const std::array<const void*, 3>& inputs);
    /// Lets the last step put its result here, in place of the slot. Returns false if it cannot.
    bool redirect_last_result(Slot slot, std::byte* place);
    void add_loop(LaneLoop loop, void* result, const std::array<const void*, 3>& inputs) {
        steps.push_back({loop, result, inputs, lanes_to_cover(lanes_)});
    }
    /// An action is plain data with a member `perform`, which takes the Replay.
    template <class Action>
    RecordedStep step_for(const Action& action) {
        const auto act = [](const void* kept, Replay& replay) -> std::ptrdiff_t {
            return static_cast<const Action*>(kept)->perform(replay);
        };
        return {.inputs = {pool.keep(action)}, .act = act};
    }
    template <class Action>
    void add(const Action& action) {
        steps.push_back(step_for(action));
    }
    /// Moves the steps so far into the recording.
    void end_run();

    Replay& replay;
    Pool& pool;
    Recording& recording;
    /// The present run.
    std::vector<RecordedStep> steps;
    /// In an open region, only a replay knows which of the chosen lanes take part.
    bool is_open = false;

private:
    bool keeps_other_lanes(const Decoded& operation, Slot result) const;
    const void* kept_values(Slot slot);
    /// Where a replay finds the lanes that vary.
    const void* values_of(Slot slot);

    std::vector<Known> known_of_all_;
    Known* known_ = nullptr;
    Wavefront* wavefront_ = nullptr;
    LaneMask lanes_ = 0;
    /// For each value, the place in Replay::agreed of what stands for it.
    std::unordered_map<std::uint64_t, std::uint64_t*> agreements_;
};

} // namespace stagesim::sim::machine
