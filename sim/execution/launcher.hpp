#pragma once

#include "sim/checks/fault_log.hpp"
#include "sim/execution/attempt.hpp"

#include <set>

namespace stagesim::sim {

/// What one run of a launch came to.
struct Run {
    std::vector<Fault> faults;
    std::string printed;
    /// Whether every requested work-group came to its end.
    bool finished = true;
    bool interrupted = false;
    std::uint64_t executed = 0;
    std::uint64_t work = 0;
    /// The `wait_ack` instructions that were executed, and in a trial the barriers.
    std::set<std::uint32_t> synchronizations;
    std::set<std::uint32_t> acks_relied_on;
    /// The plan that proved strict enough.
    Plan plan;
};

/// Runs a launch, as often as the race checker asks, and each time from the same inputs.
class Launcher {
public:
    Launcher(const Subject& subject, const ExecutionOptions& options, GlobalMemory& memory);

    Run run(const Request& request);

    const Subject& subject() const { return subject_; }

private:
    unsigned wavefront_width(const Request& request, const Plan& plan) const;

    const Subject& subject_;
    const ExecutionOptions& options_;
    GlobalMemory& memory_;
    /// For the width last used.
    std::optional<Code> code_;
    unsigned code_width_ = 0;
};

Outcome to_outcome(const Subject& subject, const Run& run);

} // namespace stagesim::sim
