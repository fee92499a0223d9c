#pragma once

#include "sim/machine/replay/recorder.hpp"

#include <list>

namespace stagesim::sim::machine {

/// Keeps the recordings of one WorkGroup, and decides when to make and to try them. Those choices affect only
/// the speed.
class Replayer {
public:
    /// Whether work-groups of this launch can be replayed at all.
    static bool suits(const RunningLaunch& running);

    explicit Replayer(WorkGroup& group) : group_(group) {}

    /// Runs the present work-group from a recording. Returns null, with nothing changed, if none matches.
    const Recording* replay();
    /// Whether the work-group that could not be replayed is worth recording.
    bool wants_recording() const { return wants_recording_; }
    Recorder& start_recording();
    /// Call this at the end of a recorded work-group. Returns the recording, if it is kept.
    Recording* finish_recording();

private:
    void note_mismatch();

    WorkGroup& group_;
    Pool pool_;
    std::optional<Replay> replay_;
    std::optional<Recorder> recorder_;
    /// The one that matched last comes first.
    std::list<Recording> recordings_;
    Openness openness_;
    /// Goes up with each work-group that no recording matched, and down with each that one did.
    unsigned mismatches_ = 0;
    /// How many work-groups to leave to the interpreter before the next try.
    std::uint64_t pause_ = 0;
    bool wants_recording_ = false;
};

} // namespace stagesim::sim::machine
