#pragma once

#include "sim/machine/running_launch.hpp"
#include "sim/machine/taints.hpp"

namespace stagesim::sim::machine {

/// Lanes that have made this many passes of any loops let the others have a turn.
inline constexpr std::uint64_t passes_per_turn = 1U << 20;

/// Lanes that are at the same operation.
struct Batch {
    /// A position in Code::operations.
    std::uint32_t position = 0;
    LaneMask lanes = 0;
};

/// Lanes at a shuffle, a vote or the like, waiting for the rest of `members`.
struct LaneWait {
    Batch batch;
    LaneMask members = 0;
};

/// Lanes whose loop made a pass without changing anything. Only a change by other lanes could end the loop.
struct Spin {
    Batch batch;
    /// The value of Progress::changes when the lanes were parked.
    std::uint64_t changes = 0;
    bool is_endless = false;
};

/// A snapshot of the registers at a loop's latch, to detect a loop that returns to the same state.
struct SpinProbe {
    /// How many more passes are compared with the snapshot; 0 while there is none.
    unsigned passes_left = 0;
    Batch batch;
    std::uint64_t changes = 0;
    /// The changes that other wavefronts have made since then, while this one was held.
    std::uint64_t changes_by_others = 0;
    std::vector<std::byte> registers;
    /// Whether any lanes have passed another loop's latch since the snapshot.
    bool has_passed_other_latch = false;

    /// Whether the wavefront itself has changed nothing since the snapshot.
    bool is_quiet(std::uint64_t present_changes) const {
        return changes + changes_by_others == present_changes;
    }
};

/// A held wavefront stands still as a whole, so its lanes go on in the same order as without the hold.
struct Hold {
    bool is_on = false;
    /// The last of the ready batches stands at an access that the observer has already seen.
    bool is_at_access = false;
    /// The value of Progress::changes when the hold began.
    std::uint64_t changes = 0;
    /// The wavefront's work at which its turn is over.
    std::uint64_t turn_end = 0;
};

/// A loop's iteration count. Lanes gather at the loop's latch, so one count nearly always serves them all.
struct PassCount {
    std::uint32_t passes = 0;
    /// The lanes that took part in every one of these passes. For other lanes the count is unknown.
    LaneMask lanes = ~LaneMask{0};
};

/// The state of one wavefront. Its lanes park one by one: each live lane is in exactly one of the lists, or
/// is running, or waits at a named barrier.
struct Wavefront {
    Wavefront(const RunningLaunch& running, std::uint32_t number);

    /// Gives each lane its work-item, in a work-group of this size.
    void assign_items(const Extent& group_size, const Configuration& configuration);
    void reset(std::uint64_t turn_work);
    /// Merges the lanes with any that are ready at the same position.
    void make_ready(Batch batch);

    std::uint32_t number;
    /// The linear local id of lane 0.
    std::uint32_t first_item;
    /// The lanes that have a work-item. The last wavefront of a work-group may not be full, and a smaller
    /// last work-group may leave some empty.
    LaneMask existing = 0;
    using ByLane = std::array<std::uint32_t, most_lanes>;
    std::array<ByLane, 3> local_ids{};
    /// In a pack of work-groups: which member of the pack each lane belongs to, and its local id along x
    /// there.
    ByLane members{};
    ByLane ids_in_member{};

    Registers registers;
    Taints taints;

    /// The lanes that have not exited the kernel.
    LaneMask live = 0;
    /// The batches that can run, sorted so that the earliest position comes last.
    std::vector<Batch> ready;
    std::vector<LaneWait> waiting_for_lanes;
    std::vector<Batch> waiting_for_group;
    std::vector<Spin> spinning;
    /// Batches that let all others have a turn first, after looping for long or signalling.
    std::vector<Batch> yielded;

    /// The address of the mbarrier whose test last failed, for describing a deadlock.
    std::uint64_t awaited_mbarrier = 0;
    /// For each loop, the passes made since it was last entered.
    std::vector<PassCount> pass_counts;
    SpinProbe probe;
    Hold hold;
    std::uint64_t changes_at_last_latch = 0;
    std::uint64_t loop_passes = 0;
    std::uint64_t polling_passes = 0;
    /// The sum of Decoded::weight over the operations executed.
    std::uint64_t work = 0;
};

/// Adds lanes to a list that has one batch for each position.
void add_batch(std::vector<Batch>& batches, Batch batch);

} // namespace stagesim::sim::machine
