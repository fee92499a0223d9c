#pragma once

#include "sim/machine/replay/access_recorder.hpp"
#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {

/// The operations between a branch and the place where its lanes meet again, with any loop that it may leave.
struct OpenRegion {
    /// Positions in Code::operations.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::vector<Slot> written;
};

/// A branch on data would hardly ever pass a guard. So all blocks that it leads to are recorded, and a replay
/// steers the lanes through them as the interpreter would: the earliest first.
class OpenRegions {
public:
    OpenRegions(StepWriter& writer, AccessRecorder& accesses)
        : writer_(writer), accesses_(accesses), code_(writer.replay.group.code) {}

    /// Records the region of the branch that the chosen lanes have reached. Returns null, with no step added,
    /// if it holds more than arithmetic and accesses.
    const OpenRegion* record(std::uint32_t branch);

private:
    std::optional<OpenRegion> find_region(std::uint32_t branch) const;
    bool record_blocks(const OpenRegion& region, std::uint32_t branch);
    bool record_block(const OpenRegion& region, std::uint32_t begin, std::uint32_t last);
    void add_fork(const OpenRegion& region, const Decoded& terminator);
    LaneMask* waiting_at(const OpenRegion& region, std::uint32_t position);

    StepWriter& writer_;
    AccessRecorder& accesses_;
    const Code& code_;
    /// By the position of the branch.
    std::unordered_map<std::uint32_t, std::optional<OpenRegion>> regions_;
    /// For each position of the present region, and for its end, the lanes that could get there.
    std::vector<LaneMask> possible_;
};

} // namespace stagesim::sim::machine
