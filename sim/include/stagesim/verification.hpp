#pragma once

#include <stagesim/settings.hpp>

#include <map>
#include <optional>
#include <string>

namespace stagesim {

/// The sizes of a launch, written as for the command's flags of the same names. Empty text is a size left
/// out.
struct LaunchSizes {
    std::string global{};
    std::string local{};
    std::string offset{};
    std::string grid{};
    std::string block{};
    std::string shared{};
    std::string cluster{};

    bool operator==(const LaunchSizes&) const = default;
};

/// Every `count`th part of a range, from part `first` on, which counts from 0.
struct Shard {
    std::uint64_t first = 0;
    std::uint64_t count = 1;
};

/// One launch of a range that has an error.
struct Counterexample {
    /// The values that the ranges have in it: "n=65, block=32".
    std::string values;
    LaunchSizes sizes;
    /// See VerifyOptions.
    LaunchSizes reference_sizes;
    /// The arguments that were given as text, now without ranges or formulas.
    std::map<std::string, std::string> arguments;
    /// The NumPy files that those name, by their names, for contents that no recipe gives.
    std::map<std::string, std::string> files;
    Schedule schedule;
    /// The command that reproduces it. Only the command sets this.
    std::string command{};
};

/// What `verify` found out.
struct Verification {
    enum class Outcome : std::uint8_t {
        /// Every launch of the range is free of errors, whatever its free buffers hold.
        proved,
        /// The report has the findings of `counterexample`.
        refuted,
        /// The search found no error, and there may be one.
        unrefuted,
    };

    Outcome outcome = Outcome::unrefuted;
    /// What was asked: "n=1..300, any contents of in".
    std::string range;
    /// How many launches the range, or its shard, has. It stops at the largest number.
    std::uint64_t launches = 0;
    std::uint64_t launches_run = 0;
    /// A launch runs once for each choice of contents and schedule.
    std::uint64_t runs = 0;
    /// Why it is not proved, if it is unrefuted.
    std::string reason;
    std::optional<Counterexample> counterexample;
    Shard shard;
    /// A hash of the kernel's source and of all that was asked, which the shards of one range share.
    std::uint64_t question = 0;
};

const char* name_of(Verification::Outcome outcome);

} // namespace stagesim
