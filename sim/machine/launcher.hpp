#pragma once

#include "sim/checks/fault_log.hpp"
#include "sim/machine/attempt.hpp"

#include <set>

namespace stagesim::sim::machine {

/// What one run of a launch came to.
struct Run {
    std::vector<checks::Fault> faults;
    std::string printed;
    /// Whether every requested work-group came to its end.
    bool finished = true;
    bool interrupted = false;
    std::uint64_t executed = 0;
    std::uint64_t work = 0;
    /// The `wait_ack` instructions that were executed, and in a trial the barriers.
    std::set<std::uint32_t> synchronizations;
    std::set<std::uint32_t> acks_relied_on;
    /// Set if it was cut short for that reason; Launcher::run never returns such a run.
    std::optional<std::uint64_t> groups_until_enough_races;

    /// Adds a fault from another run, keeping causes before their consequences.
    void add(checks::Fault fault);
    /// By Subject::line_key.
    std::set<std::uint32_t> racing_lines(const checks::Subject& subject) const;
};

/// Runs a launch, as often as the race checker asks, and each time from the same inputs.
class Launcher {
public:
    /// With a `pack_size` above 1, each of the subject's work-groups is a pack of so many (see packing.hpp).
    Launcher(const checks::Subject& subject, const ExecutionOptions& options, GlobalMemory& memory,
             unsigned pack_size = 1);

    Run run(const Request& request);

    const checks::Subject& subject() const { return subject_; }

private:
    Run run_until_strict_enough(const Request& request, checks::Plan plan);
    Run run_past_known_races(const Request& request, const Run& beginning);
    bool may_regroup_lanes(const Request& request) const;
    unsigned wavefront_width(const Request& request, const checks::Plan& plan) const;

    const checks::Subject& subject_;
    const ExecutionOptions& options_;
    GlobalMemory& memory_;
    unsigned pack_size_;
    /// For the width last used.
    std::optional<decoding::Code> code_;
    unsigned code_width_ = 0;
};

Outcome to_outcome(const checks::Subject& subject, const Run& run);

} // namespace stagesim::sim::machine
