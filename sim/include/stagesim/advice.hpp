#pragma once

#include <stagesim/finding.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace stagesim {

/// The improvement that a change gave when it was simulated.
struct Gain {
    /// The cycles of the whole launch after the change, and how many fewer that is than before.
    std::uint64_t cycles = 0;
    std::uint64_t cycles_saved = 0;

    double speedup() const {
        return static_cast<double>(cycles + cycles_saved) / static_cast<double>(cycles);
    }
    bool operator==(const Gain&) const = default;
};

/// A change that makes the launch faster.
struct Advice {
    /// "pad-array", "batch-reads" and so on; docs/reference/advice.md lists them.
    std::string kind;
    std::string message;
    /// The line to change. Its number is 0 if the advice is to change the launch.
    FindingLocation location;
    /// Present if the changed kernel was clean and gave the same output. Otherwise the advice is only a hint.
    std::optional<Gain> gain;

    bool operator==(const Advice&) const = default;
};

} // namespace stagesim
