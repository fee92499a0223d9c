#pragma once

#include <stagesim/report.hpp>

// What the formats conclude from a report. The pointers point into its profile.
namespace stagesim::sim::report {

/// The sum of the instructions that one source line became.
struct LineProfile : Counters {
    std::string file;
    unsigned line = 0;
    /// Without its indentation.
    std::string source;
    std::vector<const InstructionProfile*> instructions;
};

/// In the order of the source.
std::vector<LineProfile> line_profiles(const Profile& profile);

struct MainCause {
    /// Absent where the schedulers are busy, so that it is the number of instructions that counts.
    std::optional<Stall> reason;
    /// Of the stalls that nothing hid; with no reason, of the time that the schedulers issue.
    double share = 0;
    /// The line with most of it, and the one that this line mostly waits for, which may be the same.
    LineProfile waiting;
    LineProfile awaited;

    /// A second reason that costs at least half as much.
    std::optional<Stall> runner_up;
    double runner_up_share = 0;

    std::string_view name() const { return reason ? name_of(*reason) : "issue"; }
};

MainCause main_cause(const Profile& profile);

/// A sentence on the part of the device that is nearly always busy, so that hiding stalls cannot help; empty
/// if there is none. Busy schedulers are the main cause instead.
std::string bottleneck(const Profile& profile);

/// What an instruction mostly waited for, for this reason; null if no line stands out. The copies of an
/// unrolled line count together.
const InstructionProfile* most_awaited_instruction(const Profile& profile, const InstructionProfile& waiting,
                                                   Stall reason);

/// A finding's places, with the roles of one line joined: "write, read".
std::vector<FindingLocation> distinct_places(const Finding& finding);

std::array<Stall, stall_reasons.size()> largest_first(const Stalls& stalls);

/// "no errors", "2 errors, 1 warning", "not checked".
std::string verdict(const Report& report);

/// How often wavefronts executed `wait_ack`.
std::uint64_t executed_acks(const Profile& profile);

/// Passes through the banks beyond the ideal.
std::uint64_t conflict_passes(const Counters& counters);

} // namespace stagesim::sim::report
