#include "sim/machine/replay/replayer.hpp"

#include "sim/machine/work_group.hpp"

namespace stagesim::sim::machine {
namespace {

/// Enough for the faces, edges and corners of a grid in three dimensions.
constexpr std::size_t most_recordings = 32;
/// After this many mismatches, recordings guard less, and tries become rarer and rarer.
constexpr unsigned tolerated_mismatches = 4;
/// The tries on one work-group end once they have taken as many steps as this many whole replays.
constexpr std::size_t most_wasted_replays = 2;

std::uint64_t steps_in(const Recording& recording) {
    std::uint64_t steps = 0;
    for (const std::span<const RecordedStep> run : recording.runs) {
        steps += run.size();
    }
    return steps;
}

} // namespace

bool Replayer::suits(const RunningLaunch& running) {
    const KernelLaunch& launch = running.launch;
    const Configuration& configuration = running.configuration;
    // Sub-buffers may overlap, and a replay takes the bytes of different arrays for different.
    const auto is_sub_buffer = [](const launch::BoundArray& array) {
        return array.allocation != nullptr && array.allocation->parent != nullptr;
    };
    // Recording slows a work-group down, which only several replays on the same thread make up for.
    constexpr std::uint64_t fewest_groups_per_thread = 4;
    const bool pays = running.group_count() >= fewest_groups_per_thread * running.threads();
    const Replays replays = running.options.replays;
    return configuration.may_replay &&
           (replays == Replays::where_possible || (replays != Replays::never && pays)) &&
           configuration.observer == nullptr && !configuration.delays_acknowledgements &&
           running.options.schedule.order != Schedule::Order::random && !launch.needs_sequence() &&
           std::ranges::none_of(launch.space.arrays(), is_sub_buffer);
}

const Recording* Replayer::replay() {
    wants_recording_ = false;
    if (pause_ != 0) {
        --pause_;
        return nullptr;
    }
    const std::uint64_t steps_before = replay_ ? replay_->steps_begun : 0;
    for (auto recording = recordings_.begin(); recording != recordings_.end(); ++recording) {
        if (recording->group_size != group_.size()) {
            continue;
        }
        if (replay_->perform(*recording)) {
            recordings_.splice(recordings_.begin(), recordings_, recording);
            mismatches_ -= mismatches_ != 0 ? 1 : 0;
            return &*recording;
        }
        if (replay_->steps_begun - steps_before > most_wasted_replays * steps_in(*recording)) {
            break;
        }
    }
    note_mismatch();
    return nullptr;
}

void Replayer::note_mismatch() {
    wants_recording_ = pool_.bytes() < Pool::most_bytes;
    if (++mismatches_ > tolerated_mismatches) {
        // The two kinds of recording take turns.
        openness_.by_group = (mismatches_ - tolerated_mismatches) % 2 == 1;
        pause_ = first_lanes(mismatches_ - tolerated_mismatches - 1);
    }
}

Recorder& Replayer::start_recording() {
    wants_recording_ = false;
    if (!replay_) {
        replay_.emplace(group_);
    }
    group_.tell(RecordingStarted{});
    return recorder_.emplace(*replay_, pool_, openness_);
}

Recording* Replayer::finish_recording() {
    Consent consent;
    group_.tell(RecordingFinished{consent});
    std::optional<Recording> recording = group_.recorder != nullptr ? recorder_->finish() : std::nullopt;
    group_.recorder = nullptr;
    recorder_.reset();
    openness_.local_accesses = openness_.local_accesses && consent.to_open_accesses;
    if (!recording || !consent.to_replays || !consent.to_open_accesses) {
        return nullptr;
    }
    if (recordings_.size() == most_recordings) {
        recordings_.pop_back();
    }
    return &recordings_.emplace_front(std::move(*recording));
}

} // namespace stagesim::sim::machine
