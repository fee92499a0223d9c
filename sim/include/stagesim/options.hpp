#pragma once

#include <stagesim/launch.hpp>
#include <stagesim/profile.hpp>
#include <stagesim/settings.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stagesim {

/// Suppresses the findings of one kind that involve a given line. The report still counts them.
struct Suppression {
    std::string kind;
    /// 0 for every line.
    unsigned line = 0;
    /// The end of the file's path; empty for every file.
    std::string file{};
};

/// Limits on a profile. Exceeding one gives an error of the kind "over-budget".
struct Budgets {
    std::optional<std::uint64_t> cycles{};
    /// The most extra passes through the local-memory banks that bank conflicts may cause.
    std::optional<std::uint64_t> conflicts{};
    /// The largest share of all wavefront-cycles, from 0 to 1, that each stall reason may take.
    std::map<Stall, double> stall_shares{};
};

/// What the command's flags set; docs/reference/command.md describes them.
struct Options {
    /// Required unless the kernel declares a default launch.
    std::optional<Launch> launch{};
    /// A built-in device's name or a TOML file. If neither this nor the kernel names a device, `check`
    /// applies only the language's rules, while `profile` and `run` use "h100".
    std::string device{};
    /// Changes to the device's fields, each as "KEY=VALUE".
    std::vector<std::string> device_changes{};
    /// The number of host threads; 0 for all cores. The report is the same for any number.
    unsigned threads = 0;
    Schedule schedule{};
    Acks acks = Acks::automatic;
    bool times_all_groups = false;
    /// Whether to run the kernel again to try fixes and changes.
    bool advises = true;
    /// Makes `profile` give advice even for a large launch, where it is otherwise skipped.
    bool advises_large_launches = false;
    /// Whether to record a timeline and one work-group's steps, for `to_html` and `to_trace`.
    bool inspects = false;
    std::vector<Suppression> suppressions{};
    bool warnings_are_errors = false;
    Budgets budgets{};
    Limits limits{};
    Monitor* monitor = nullptr;
    /// Stores of the same value to the same place are then no race with each other.
    bool accepts_equal_stores = false;
    /// The work-group that `inspects` records. By default it is the one that the first error names.
    std::optional<Position> inspected_group{};
};

} // namespace stagesim
