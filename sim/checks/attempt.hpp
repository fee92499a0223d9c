#pragma once

#include "sim/checks/checker.hpp"

namespace stagesim::sim::checks {

/// What to run of a launch, and how.
struct Request {
    /// All, if empty.
    std::span<const std::uint64_t> groups;
    Observer* observer = nullptr;

    // For trials, which ask what would happen:
    /// By instruction, the fence flags that a barrier is to do without.
    std::vector<std::uint8_t> ignored_fences;
    bool stops_at_first_fault = false;
    /// A work-group that has done this much work is cut short, with no finding.
    std::uint64_t work_cap = ~std::uint64_t{0};
};

/// How one attempt is set up, beyond what was requested.
struct Setup {
    /// Null if races are not looked for. Writes are then acknowledged at once, too.
    const Plan* plan = nullptr;
    unsigned wavefront_width = 0;
    unsigned pack_size = 1;
    /// Once this many accesses have raced, a large launch is cut short.
    std::uint64_t enough_races = ~std::uint64_t{0};
};

/// What one attempt at a launch came to.
struct Results : Totals {
    /// Causes before their consequences.
    std::vector<Fault> faults;
    /// Whether every requested work-group came to its end.
    bool finished = false;
    bool interrupted = false;
    /// As in Gathered.
    std::set<std::uint32_t> synchronizations;
    std::set<std::uint32_t> acks_relied_on;
    /// Set if it was cut short for that reason.
    std::optional<std::uint64_t> groups_until_enough_races;
    /// Set if the plan was not enough. Nothing else here then counts, and the launch must run again with this
    /// one.
    std::optional<Plan> stricter_plan;

    /// Adds a fault from another attempt, keeping causes before their consequences.
    void add(Fault fault);
    /// By CheckedLaunch::line_key.
    std::set<std::uint32_t> racing_lines(const CheckedLaunch& launch) const;
};

/// Runs a launch once on the machine, with the checkers listening.
Results attempt(const CheckedLaunch& launch, const ExecutionOptions& options, const Request& request,
                const Setup& setup);

} // namespace stagesim::sim::checks
