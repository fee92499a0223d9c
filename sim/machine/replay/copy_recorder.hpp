#pragma once

#include "sim/machine/replay/access_recorder.hpp"

namespace stagesim::sim::machine {

/// One run of a copy between local memory and the device's. Only its start in the device's memory varies.
struct CopiedRun {
    /// The lane whose origin it counts from, and how far from that it starts.
    std::uint64_t lane;
    std::uint64_t distance;
    /// What it has of each piece in the device's memory. The rest of a piece in local memory gets zeros.
    std::uint64_t bytes;
    std::uint64_t stride;
    std::byte* local;
    std::uint64_t local_bytes;
    std::uint64_t local_stride;
    std::uint64_t count;
};

/// Records copies of every kind. Their data moves where they start, which no kernel without a race can tell.
class CopyRecorder {
public:
    CopyRecorder(StepWriter& writer, AccessRecorder& accesses)
        : writer_(writer), accesses_(accesses), group_(writer.replay.group) {}

    /// Called when lanes reach a copy. These two return false if no recording can hold it.
    bool prepare(const Decoded& operation);
    /// Called for each copy that the prepared operation starts.
    bool add(const Operation& copy);
    /// Adds the step for the copies since `prepare`.
    void flush();

private:
    bool prepare_box(const Decoded& operation);
    bool add_run(const Operation& copy, const Pieces& local, const Pieces& far, bool loads);

    StepWriter& writer_;
    AccessRecorder& accesses_;
    WorkGroup& group_;

    /// For each lane, the address in the device's memory that its runs count from: now, and in a replay.
    std::array<std::uint64_t, most_lanes> origins_{};
    const std::uint64_t* replayed_origins_ = nullptr;
    const Decoded* operation_ = nullptr;
    std::vector<CopiedRun> runs_;
    /// What the runs do in the device's memory, as far as that is the same for all.
    std::optional<Access> far_access_;
    ReplayNeeds needs_;
};

} // namespace stagesim::sim::machine
