#pragma once

#include "sim/machine/replay/copy_recorder.hpp"
#include "sim/machine/replay/open_regions.hpp"

namespace stagesim::sim::machine {

/// Follows the interpreter through one work-group. If that does something which no recording can hold, the
/// recorder detaches itself from it.
class Recorder {
public:
    Recorder(Replay& replay, Pool& pool, Openness openness);

    /// Called before each operation, with the work-group's totals up to date.
    void reach(Wavefront& wavefront, Batch batch, LaneMask unguarded);
    /// Called before lanes that have met exchange values. For a shuffle, `sources` has the lane that each
    /// reads.
    void meet(Wavefront& wavefront, std::span<const Batch> batches, const LaneNumbers* sources = nullptr);
    void meet(const Arrivals& arrivals);
    void hear(const Event& event);

    /// Call this once the work-group has finished, if the recorder is still attached. Returns nothing if the
    /// recording cannot serve other work-groups.
    std::optional<Recording> finish();

private:
    bool record(const Decoded& operation, std::uint32_t position);
    bool record_other(const Decoded& operation);
    void prepare_lane_function(const Decoded& operation);
    bool prepare_product(const Decoded& operation);
    bool has_fixed_events(const Decoded& wait);
    void record_branch(const Decoded& operation, std::uint32_t position);
    /// For an operation that only synchronises: its operands must be as now, and so its results are too.
    void guard_all(const Decoded& operation, std::optional<std::size_t> except = std::nullopt);
    /// Returns whether the operation lies past the region whose steps are recorded already.
    bool leave_region(const Wavefront& wavefront, std::uint32_t position);
    void give_up_unless(bool can_go_on);

    WorkGroup& group_;
    Openness openness_;
    Recording recording_;
    StepWriter writer_;
    AccessRecorder accesses_;
    CopyRecorder copies_;
    OpenRegions regions_;

    /// The open region through which the interpreter is going, if any.
    const OpenRegion* region_ = nullptr;
    /// The wavefront's batches that spun or had yielded when it entered that region.
    std::size_t parked_ = 0;
    /// The work-group's totals when the recorder last took up counting.
    std::uint64_t executed_before_ = 0;
    std::uint64_t work_before_ = 0;
    const Wavefront* last_wavefront_ = nullptr;
};

} // namespace stagesim::sim::machine
