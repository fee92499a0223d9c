#pragma once

#include "sim/checks/checker.hpp"
#include "sim/checks/outcome.hpp"

namespace stagesim::sim::checks {

/// Which work-groups of a launch to run, and how.
struct Request {
    /// The linear numbers of the work-groups to run; empty to run them all.
    std::span<const std::uint64_t> groups;
    Observer* observer = nullptr;
    Pacing pacing;

    // The members below are for trials, which test what would happen after a change.
    /// For each instruction, the fence flags that the checks ignore if it is a barrier.
    std::vector<std::uint8_t> ignored_fences;
    bool stops_at_first_fault = false;
    /// Lanes that signal others go on at once, as far as they can.
    bool runs_ahead = false;
    /// See Ordering::Setup.
    bool ignores_hand_overs = false;
    /// A work-group is stopped, with no finding, after this much work (as Decoded::weight counts it).
    std::uint64_t work_cap = ~std::uint64_t{0};
};

/// How one attempt is set up, beyond what was requested.
struct Setup {
    /// The plan for race checking; null to skip it, in which case writes are acknowledged at once, unless
    /// someone observes them.
    const Plan* plan = nullptr;
    unsigned wavefront_width = 0;
    unsigned pack_size = 1;
    /// Once this many accesses have raced, a large launch is cut short.
    std::uint64_t enough_races = ~std::uint64_t{0};
    /// The launch is known to be free of races. It runs as the plan says, and nothing watches it.
    bool is_trusted = false;
};

/// The results of one attempt at a launch.
struct Results : Totals {
    /// The faults, sorted so that causes come before their consequences.
    std::vector<Fault> faults;
    /// Whether every requested work-group came to its end.
    bool finished = false;
    bool interrupted = false;
    /// These two are copied from CheckerResults.
    std::set<std::uint32_t> synchronizations;
    std::set<std::uint32_t> acks_relied_on;
    /// Set if Setup::enough_races cut the launch short: how many work-groups had run by then, or 0 if it was
    /// cut in the middle of one.
    std::optional<std::uint64_t> groups_until_enough_races;
    /// Set if the plan was not strict enough. The other results are then void, and the launch must run again
    /// with this plan.
    std::optional<Plan> stricter_plan;
    /// See Outcome.
    std::string passed_limit{};
    std::vector<Reach> reach;
    std::vector<std::uint8_t> branches{};
    bool has_unwritten_values = false;
    Arrangement arrangement{};

    bool has_errors() const;
    /// Adds a fault from another attempt, keeping causes before their consequences.
    void add(Fault fault);
    /// The source lines that take part in races, as CheckedLaunch::line_key numbers them.
    std::set<std::uint32_t> racing_lines(const CheckedLaunch& launch) const;
};

/// Runs a launch once on the machine, with the checkers listening.
Results attempt(const CheckedLaunch& launch, const ExecutionOptions& options, const Request& request,
                const Setup& setup);

} // namespace stagesim::sim::checks
