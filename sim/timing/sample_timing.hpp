#pragma once

#include "sim/timing/launch_runner.hpp"
#include "sim/timing/sampling/footprint.hpp"

namespace stagesim::sim::timing {

/// How the work-groups of a sample are traced.
struct Tracing {
    /// The other groups run too, since the sample's groups depend on them.
    bool runs_all_groups = false;
    machine::Pacing pacing;
    trace::Windows windows;
};

/// The traces of a sample, made ahead of their timing.
class RecordedSample {
public:
    RecordedSample(const LaunchRunner& runner, sampling::Sample sample, Tracing tracing);

    const checks::Outcome& outcome() const { return outcome_; }
    /// In the order of the launch; empty unless the outcome is finished.
    std::span<const sampling::RecordedGroup> groups() const { return groups_; }

    /// Times the sample on its share of the chip, and scales that up. The traces are used up. `census` may be
    /// null.
    Timing time(const sampling::Census* census);
    /// After `time`: atomics that some of the groups share take so long that the sample cannot be trusted.
    bool has_doubtful_atomics() const { return has_doubtful_atomics_; }

private:
    std::vector<std::uint64_t> group_numbers() const;
    /// Runs the groups again as they are timed, for wavefronts that talk to each other. Returns false if that
    /// was given up.
    bool time_live(const trace::TimedLaunch& share, const sampling::Footprint& footprint,
                   Timing& timing) const;
    void replay(const trace::TimedLaunch& share, const sampling::Footprint& footprint, Timing& timing);

    const LaunchRunner& runner_;
    sampling::Sample sample_;
    Tracing tracing_;
    sampling::WeightedLedgers ledgers_;
    checks::Outcome outcome_;
    std::vector<sampling::RecordedGroup> groups_;
    bool has_doubtful_atomics_ = false;
};

} // namespace stagesim::sim::timing
