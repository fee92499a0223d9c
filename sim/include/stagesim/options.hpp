#pragma once

#include <stagesim/launch.hpp>
#include <stagesim/profile.hpp>
#include <stagesim/settings.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stagesim {

/// Sets aside the findings of one kind that name a line. The report counts them.
struct Suppression {
    std::string kind;
    /// 0 for every line.
    unsigned line = 0;
    /// The end of the file's path; empty for every file.
    std::string file{};
};

/// A profile that passes one of these gets an error of the kind "over-budget".
struct Budgets {
    std::optional<std::uint64_t> cycles{};
    /// Passes through the local-memory banks beyond the ideal.
    std::optional<std::uint64_t> conflicts{};
    /// Shares of all wavefront-cycles, from 0 to 1.
    std::map<Stall, double> stall_shares{};
};

/// What the command's flags set; docs/reference/command.md describes them.
struct Options {
    /// Needed unless the kernel declares one.
    std::optional<Launch> launch{};
    /// A built-in name or a TOML file. If neither this nor the kernel names one, `check` applies the
    /// language's rules alone, and the others take "h100".
    std::string device{};
    /// Changes to the device's fields, each as "KEY=VALUE".
    std::vector<std::string> device_changes{};
    /// 0 for all cores. It never changes the report.
    unsigned threads = 0;
    Schedule schedule{};
    Acks acks = Acks::automatic;
    bool times_all_groups = false;
    /// Whether to run the kernel again to try fixes and changes.
    bool advises = true;
    /// `profile` leaves advice out for a large launch, unless this is set.
    bool advises_large_launches = false;
    /// Whether to record a timeline and look closely at one work-group, for `to_html` and `to_trace`.
    bool inspects = false;
    std::vector<Suppression> suppressions{};
    bool warnings_are_errors = false;
    Budgets budgets{};
    Limits limits{};
    Monitor* monitor = nullptr;
};

} // namespace stagesim
