#pragma once

#include <array>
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
    /// What happens on the line: "write", "read", "barrier", "copy", or "call" for the call of a function
    /// that holds one of the finding's earlier locations.
    std::string role;
    /// The line's source text.
    std::string source;
    /// The line in the kernel's own body: `line` itself, or that of the outermost call. 0 where unknown.
    unsigned kernel_line = 0;

    bool operator==(const FindingLocation&) const = default;
};

/// A change that was tried, and removed the finding.
struct Fix {
    std::string message;
    FindingLocation location;

    bool operator==(const Fix&) const = default;
};

/// The id of a work-group or a work-item: x, y and z.
using Position = std::array<std::uint64_t, 3>;

/// The iteration of a loop that a work-item was in.
struct LoopPass {
    std::string file;
    unsigned line = 0;
    /// The iteration's number, counted from 0.
    std::uint64_t pass = 0;

    bool operator==(const LoopPass&) const = default;
};

/// One party to a fault, such as one of two racing accesses.
struct Participant {
    FindingLocation location;
    /// The calls through which that line was reached, innermost first. The last one is in the kernel's own
    /// body.
    std::vector<FindingLocation> calls;
    std::optional<Position> group;
    /// The local id. Empty for an asynchronous copy, for an action of the whole group, and if it is unknown.
    std::optional<Position> work_item;
    /// The iteration of each loop around the line, outermost first. Empty if the iterations are unknown.
    std::vector<LoopPass> loops;

    bool operator==(const Participant&) const = default;
};

struct ArrayElement {
    std::string array;
    /// "global", "constant", "local" or "private".
    std::string space;
    /// The element's indices, outermost first; empty for a single variable. They may be out of bounds.
    std::vector<std::int64_t> indices;
    std::int64_t byte_offset = 0;

    bool operator==(const ArrayElement&) const = default;
};

/// The first occurrence of a fault, as data.
struct Witness {
    std::string kernel;
    /// The participants, in the order in which they acted.
    std::vector<Participant> participants;
    /// The element that the participants accessed, if the fault concerns an array.
    std::optional<ArrayElement> element;
    /// In a whole program, the address that they used, if any.
    std::uint64_t address = 0;

    bool operator==(const Witness&) const = default;
};

/// One fault, for one set of source lines, however often it happened.
struct Finding {
    /// "data-race", "out-of-bounds" and so on; docs/reference/findings.md lists them.
    std::string kind;
    Severity severity = Severity::error;
    /// The witness in words, in the terms of the kernel's language.
    std::string message;
    /// Why it is a fault, and what usually mends it.
    std::string explanation;
    std::uint64_t count = 1;
    std::vector<FindingLocation> locations;
    std::optional<Fix> fix;
    Witness witness;

    bool operator==(const Finding&) const = default;
};

} // namespace stagesim
