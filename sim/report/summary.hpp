#pragma once

#include <stagesim/report.hpp>

// Conclusions that the output formats draw from a report. Returned pointers point into the report's profile.
namespace stagesim::sim::report {

/// The sum of the instructions that one source line became.
struct LineProfile : Counters {
    std::string file;
    unsigned line = 0;
    /// The line's text, without its indentation.
    std::string source;
    std::vector<const InstructionProfile*> instructions;
};

/// The profile of each source line, in source order.
std::vector<LineProfile> line_profiles(const Profile& profile);

struct MainCause {
    /// The main stall reason. Absent if the schedulers are busy, so that the instruction count is the limit.
    std::optional<Stall> reason;
    /// The reason's share of the exposed stalls. With no reason, the share of time that the schedulers spend
    /// issuing.
    double share = 0;
    /// The line that stalls most for this reason, and the line that it mostly waits for. They may be the
    /// same.
    LineProfile waiting;
    LineProfile awaited;

    /// A second reason that costs at least half as much.
    std::optional<Stall> runner_up;
    double runner_up_share = 0;

    std::string_view name() const { return reason ? name_of(*reason) : "issue"; }
};

MainCause main_cause(const Profile& profile);

/// A sentence that names the resource that is nearly always busy, so that hiding stalls cannot help; empty if
/// there is none. Busy schedulers are reported by main_cause instead.
std::string bottleneck(const Profile& profile);

/// What an instruction mostly waited for, for this reason; null if no line stands out. The copies of an
/// unrolled line count together.
const InstructionProfile* most_awaited_instruction(const Profile& profile, const InstructionProfile& waiting,
                                                   Stall reason);

/// A finding's places, with the roles of one line joined: "write, read".
std::vector<FindingLocation> distinct_places(const Finding& finding);

std::array<Stall, stall_reasons.size()> largest_first(const Stalls& stalls);

/// "no errors", "2 errors, 1 warning", "not checked". A `condition` is put after the words "no errors".
std::string verdict(const Report& report, std::string_view condition = {});

/// What a verdict of no errors rests on: "if a and b hold 1,024 elements". Empty if there is no such verdict,
/// or if every size was given.
std::string condition_of_verdict(const Report& report);

/// The report is that of a Session before its first launch.
bool has_no_launch(const Report& report);
bool has_several_launches(const Report& report);
/// "3 launches of 64 work-items in groups of 32", and their time and its share of the report's.
std::string launches_text(const LaunchSummary& summary, const Report& report);

/// The extra passes through the banks that conflicts caused.
std::uint64_t conflict_passes(const Counters& counters);

} // namespace stagesim::sim::report
