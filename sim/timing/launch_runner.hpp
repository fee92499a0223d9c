#pragma once

#include "sim/checks/outcome.hpp"
#include "sim/timing/model/chip.hpp"
#include "sim/timing/profile_launch.hpp"
#include "sim/timing/sampling/census.hpp"
#include "sim/timing/trace/communication.hpp"
#include "sim/timing/trace/live_trace.hpp"

namespace stagesim::sim::timing {

/// What timing a launch gives. Only `outcome` is set if the launch did not finish.
struct Timing {
    checks::Outcome outcome;
    trace::Ledger ledger{0};
    model::ChipRun run;
    Sampling sampling;
};

/// Work-groups to time as they run, and the chip to do it on.
struct LiveSetup {
    /// The launch, on the device or on a share of it.
    const trace::TimedLaunch& chip;
    model::MemorySystem& memory;
    /// Empty for all.
    std::span<const std::uint64_t> groups;
    trace::TraceBuilder::LedgerOf ledger_of;
    /// The steps that those groups are known to take in another order.
    double known_steps = 0;
    std::function<void(std::uint64_t group)> on_start = [](std::uint64_t) {
    };
};

struct LiveRun {
    checks::Outcome outcome;
    model::ChipRun run;
    trace::LiveTrace::Obstacle obstacle = trace::LiveTrace::Obstacle::none;
};

/// What Sampling::caveat says of a time that had to be found in another way because of this obstacle.
std::string caveat_of(trace::LiveTrace::Obstacle obstacle);

/// The ways to run a lowered launch. Each leaves the memory as it was.
class LaunchRunner {
public:
    LaunchRunner(const decoding::Executable& executable, const trace::TimedLaunch& launch,
                 const ProfileOptions& options);

    /// Runs the listed work-groups, or all if the list is empty.
    checks::Outcome observe(std::span<const std::uint64_t> groups, machine::Observer& observer,
                            const machine::Pacing& pacing = {}) const;
    sampling::Census take_census(const machine::Pacing& pacing, double most_length) const;
    /// Lets the model decide when each wavefront executes.
    LiveRun run_live(const LiveSetup& setup) const;

    const trace::TimedLaunch& launch;
    const ProfileOptions& options;
    const trace::Communication communication;
    const sampling::Variation variation;

private:
    const decoding::Executable& executable_;
    machine::ExecutionOptions execution_;
};

} // namespace stagesim::sim::timing
