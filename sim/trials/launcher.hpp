#pragma once

#include "sim/checks/attempt.hpp"
#include "sim/memory/snapshot.hpp"

namespace stagesim::sim::trials {

/// Runs a launch as often as the race checker asks, each time with a stricter plan and from the same inputs.
class Launcher {
public:
    /// With a `pack_size` above 1, each of the launch's work-groups is a pack of that many (see packing.hpp).
    Launcher(const checks::CheckedLaunch& launch, const machine::ExecutionOptions& options,
             memory::Snapshot& inputs, unsigned pack_size = 1)
        : launch_(launch), options_(options), inputs_(inputs), pack_size_(pack_size) {}

    /// Returns the final attempt's results, which need no further run. If the launch did not finish, the
    /// memory is restored to the inputs.
    checks::Results run(const checks::Request& request);

    const checks::CheckedLaunch& launch() const { return launch_; }

private:
    std::optional<checks::Results> run_in_packs(const checks::Request& request,
                                                const std::set<std::uint32_t>& racing_lines);
    checks::Results run_until_strict_enough(const checks::Request& request, checks::Plan plan,
                                            bool may_cut_short);
    checks::Results run_past_known_races(const checks::Request& request, checks::Results beginning);
    bool may_regroup_lanes(const checks::Request& request) const;
    unsigned wavefront_width(const checks::Request& request, const checks::Plan& plan) const;

    const checks::CheckedLaunch& launch_;
    const machine::ExecutionOptions& options_;
    memory::Snapshot& inputs_;
    unsigned pack_size_;
};

} // namespace stagesim::sim::trials
