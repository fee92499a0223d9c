#pragma once

#include "sim/checks/checked_launch.hpp"

namespace stagesim::sim::checks {

/// An instruction that takes part in a fault, and its role, such as "read" or "barrier".
struct Site {
    std::uint32_t instruction = 0;
    std::string_view role;
};

/// The loops around an instruction, outermost first, each with a count of its passes.
using LoopPasses = std::vector<std::pair<const DecodedLoop*, std::uint32_t>>;

/// The work-item or copy that acted at a site, with its loop counts.
struct Party {
    Site site;
    std::optional<std::uint64_t> group;
    std::optional<Actor> actor;
    LoopPasses passes;
};

/// The first occurrence of a fault, as data and in words.
struct Description {
    std::vector<Party> parties;
    /// The address that the parties accessed.
    std::optional<std::uint64_t> address;
    std::string message;
    std::string explanation;
    /// Lines to quote beyond the two that identify the fault.
    std::vector<Site> further_sites;
    /// Ends the explanation, if every occurrence of the fault lay within one wavefront.
    std::string if_within_wavefront;
    /// The bytes that an mbarrier got, if the last of `further_sites` announced another number.
    std::optional<std::int64_t> copied_bytes;
};

/// A finding while it still refers to instructions.
struct Fault {
    Kind kind = Kind::data_race;
    /// The instructions involved, in the order in which they executed.
    std::vector<Site> sites;
    Description description;
    /// The work-group in which the fault first happened.
    std::uint64_t group = 0;
    std::uint64_t count = 1;
    /// Equal for faults of one kind on one pair of lines.
    std::uint64_t key = 0;
    bool crosses_wavefronts = false;
    /// See FaultLog::suspect.
    bool is_suspicion = false;
};

inline bool is_error(const Fault& fault) {
    return info(fault.kind).severity == Severity::error;
}

/// The passes that a work-item has made so far in the loops around the instruction that it is executing.
/// Empty if they are not known.
LoopPasses passes_now(const WorkGroup& group, std::uint32_t instruction, std::uint32_t item);

Finding to_finding(const CheckedLaunch& launch, const Fault& fault);

} // namespace stagesim::sim::checks
