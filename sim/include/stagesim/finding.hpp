#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace stagesim {

enum class Severity { warning, error };

/// A line that takes part in a finding.
struct FindingLocation {
    std::string file;
    unsigned line = 0;
    /// What happens there: "write", "read", "barrier", "copy", or "call" for a line that an earlier one was
    /// reached through.
    std::string role;
    /// The line itself.
    std::string source;

    bool operator==(const FindingLocation&) const = default;
};

/// A change that was tried, and removed the finding.
struct Fix {
    std::string message;
    FindingLocation location;

    bool operator==(const Fix&) const = default;
};

/// One fault, for one set of source lines, however often it happened.
struct Finding {
    /// "data-race", "out-of-bounds" and so on; docs/findings.md lists them.
    std::string kind;
    Severity severity = Severity::error;
    /// The first occurrence: which work-items, which element.
    std::string message;
    /// Why it is a fault, and what usually mends it.
    std::string explanation;
    std::uint64_t count = 1;
    std::vector<FindingLocation> locations;
    std::optional<Fix> fix;

    bool operator==(const Finding&) const = default;
};

} // namespace stagesim
