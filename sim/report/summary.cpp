#include "sim/report/summary.hpp"

#include "isa/program/program.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace stagesim::sim::report {
namespace {

std::string unindented_source(const Profile& profile, const std::string& path, unsigned line) {
    if (!profile.lowered) {
        return {};
    }
    const isa::Program& program = profile.lowered->program();
    const auto file = std::ranges::find(program.files, path, &isa::SourceFile::path);
    if (file == program.files.end()) {
        return {};
    }
    const auto number = static_cast<std::uint32_t>(file - program.files.begin());
    const std::string_view text = isa::source_line(program, {.file = number, .line = line});
    return std::string(text.substr(std::min(text.find_first_not_of(" \t"), text.size())));
}

/// Some waits, such as those for a queue, have no single cause. A line is blamed only if it explains this
/// share.
constexpr double least_explained_share = 0.25;

/// The line whose instructions `waiting` spent most cycles on for this reason.
const LineProfile* most_awaited(const std::vector<LineProfile>& lines, const LineProfile& waiting,
                                Stall reason) {
    std::map<std::uint32_t, std::uint64_t> cycles_by_index;
    for (const InstructionProfile* instruction : waiting.instructions) {
        for (const StallCause& cause : instruction->causes) {
            cycles_by_index[cause.index] += cause.reason == reason ? cause.cycles : 0;
        }
    }
    const LineProfile* worst = &waiting;
    std::uint64_t most = 0;
    for (const LineProfile& line : lines) {
        std::uint64_t cycles = 0;
        for (const InstructionProfile* instruction : line.instructions) {
            cycles += cycles_by_index[instruction->index];
        }
        if (cycles > most) {
            most = cycles;
            worst = &line;
        }
    }
    return share_of(most, waiting.stalls[reason]) >= least_explained_share ? worst : &waiting;
}

} // namespace

std::vector<LineProfile> line_profiles(const Profile& profile) {
    std::map<std::pair<std::string_view, unsigned>, LineProfile> by_place;
    for (const InstructionProfile& instruction : profile.instructions) {
        LineProfile& line = by_place[{instruction.file, instruction.line}];
        line += instruction;
        line.instructions.push_back(&instruction);
    }
    std::vector<LineProfile> lines;
    lines.reserve(by_place.size());
    for (auto& [place, line] : by_place) {
        line.file = place.first;
        line.line = place.second;
        line.source = unindented_source(profile, line.file, line.line);
        lines.push_back(std::move(line));
    }
    return lines;
}

MainCause main_cause(const Profile& profile) {
    // Above this, hiding every remaining stall would gain less than issuing a third fewer instructions.
    constexpr double busy_share = 0.67;
    const std::vector<LineProfile> lines = line_profiles(profile);
    if (lines.empty()) {
        return {};
    }
    const auto issue = std::ranges::find(profile.utilization, "issue", &Utilization::resource);
    const double issue_share = issue == profile.utilization.end() ? 0 : issue->share;
    const Stalls& exposed = profile.total.exposed;
    if (issue_share > busy_share || exposed.total() == 0) {
        const LineProfile& busiest = *std::ranges::max_element(lines, {}, &Counters::issued);
        return {std::nullopt, issue_share, busiest, busiest};
    }
    const Stall reason = exposed.largest();
    const LineProfile& waiting =
        *std::ranges::max_element(lines, {}, [=](const LineProfile& line) { return line.exposed[reason]; });
    MainCause cause{reason, share_of(exposed[reason], exposed.total()), waiting,
                    *most_awaited(lines, waiting, reason)};
    if (const Stall second = largest_first(exposed)[1]; 2 * exposed[second] >= exposed[reason]) {
        cause.runner_up = second;
        cause.runner_up_share = share_of(exposed[second], exposed.total());
    }
    return cause;
}

std::string bottleneck(const Profile& profile) {
    struct Part {
        std::string_view resource;
        std::string_view name;
        std::string_view remedy;
    };
    constexpr double saturated_share = 0.85;
    constexpr std::array parts{
        Part{"dram", "the device's memory", "fewer transactions"},
        Part{"l2", "the L2 cache", "fewer transactions"},
        Part{"load_store", "the load-store unit", "fewer passes and accesses"},
        Part{"dispatch", "the dispatcher", "fewer, larger work-groups"},
    };
    if (profile.utilization.empty() || profile.utilization.front().share < saturated_share) {
        return {};
    }
    const Utilization& busiest = profile.utilization.front();
    const auto* const part = std::ranges::find(parts, busiest.resource, &Part::resource);
    return part == parts.end() ? ""
                               : fmt::format("{} is busy {} of the time, so only {} would help much",
                                             part->name, percent(busiest.share), part->remedy);
}

const InstructionProfile* most_awaited_instruction(const Profile& profile, const InstructionProfile& waiting,
                                                   Stall reason) {
    std::map<unsigned, std::uint64_t> cycles_by_line;
    for (const StallCause& cause : waiting.causes) {
        cycles_by_line[profile.instructions.at(cause.index).line] +=
            cause.reason == reason ? cause.cycles : 0;
    }
    const InstructionProfile* most = nullptr;
    for (const StallCause& cause : waiting.causes) {
        const InstructionProfile& awaited = profile.instructions[cause.index];
        if (cause.reason == reason &&
            (most == nullptr || cycles_by_line[awaited.line] > cycles_by_line[most->line])) {
            most = &awaited;
        }
    }
    const bool explains = most != nullptr && share_of(cycles_by_line[most->line], waiting.stalls[reason]) >=
                                                 least_explained_share;
    return explains ? most : nullptr;
}

std::vector<FindingLocation> distinct_places(const Finding& finding) {
    std::vector<FindingLocation> places;
    for (const FindingLocation& place : finding.locations) {
        if (places.empty() || places.back().line != place.line || places.back().file != place.file) {
            places.push_back(place);
        } else if (!places.back().role.ends_with(place.role)) {
            places.back().role += ", " + place.role;
        }
    }
    return places;
}

std::array<Stall, stall_reasons.size()> largest_first(const Stalls& stalls) {
    auto reasons = stall_reasons;
    std::ranges::sort(reasons,
                      [&](Stall a, Stall b) { return std::pair(stalls[b], a) < std::pair(stalls[a], b); });
    return reasons;
}

bool has_no_launch(const Report& report) {
    return report.kernel.empty() && report.launches.empty() && report.findings.empty();
}

std::string launches_text(const LaunchSummary& summary, const Report& report) {
    std::string text =
        counted(summary.count, "launch") + " of " + launch_text(summary.launch, summary.is_cuda);
    if (summary.profiled > 0) {
        double seconds = 0;
        for (const LaunchSummary& each : report.launches) {
            seconds += each.seconds;
        }
        text += fmt::format(
            ", {} (likely {}){}, {} of the kernels' time", duration_text(summary.seconds),
            range_text(summary.low_seconds, summary.high_seconds),
            summary.profiled < summary.count ? fmt::format(" for {} of them", summary.profiled) : "",
            percent(summary.seconds / seconds));
    }
    return summary.acks > 0 ? text + ", " + counted(summary.acks, "ack") : text;
}

bool has_several_launches(const Report& report) {
    return report.launches.size() > 1 || (!report.launches.empty() && report.launches.front().count > 1);
}

std::string condition_of_verdict(const Report& report) {
    if (!report.checked || !report.is_clean() || report.needs.empty()) {
        return {};
    }
    std::vector<std::pair<std::uint64_t, std::vector<std::string>>> by_size;
    std::vector<std::string> indexed;
    for (const Need& need : report.needs) {
        if (need.follows_contents) {
            indexed.push_back(need.buffer);
            continue;
        }
        auto alike =
            std::ranges::find_if(by_size, [&](const auto& entry) { return entry.first == need.elements; });
        alike = alike != by_size.end() ? alike : by_size.insert(alike, {need.elements, {}});
        alike->second.push_back(need.buffer);
    }
    std::vector<std::string> clauses;
    clauses.reserve(by_size.size() + 1);
    for (const auto& [elements, names] : by_size) {
        clauses.push_back(fmt::format("{} {} {}", listed(names), names.size() == 1 ? "holds" : "hold",
                                      clauses.empty() ? counted(elements, "element") : grouped(elements)));
    }
    if (!indexed.empty()) {
        clauses.push_back(fmt::format("the indices into {} fit", listed(indexed)));
    }
    if (clauses.size() > 1) {
        clauses.back().insert(0, "and ");
    }
    return fmt::format("if {}", fmt::join(clauses, ", "));
}

std::string verdict(const Report& report, std::string_view condition) {
    if (has_no_launch(report)) {
        return "no kernel was launched";
    }
    if (report.interrupted && !report.checked && report.findings.empty()) {
        return "interrupted: this report is partial";
    }
    const std::size_t errors = report.count(Severity::error);
    const std::size_t warnings = report.count(Severity::warning);
    std::string text = report.checked ? "no errors" : "not checked";
    if (errors > 0) {
        text = counted(errors, "error");
    } else if (!condition.empty()) {
        text += fmt::format(" {}", condition);
    } else if (!report.finished && !report.program_ending.empty()) {
        text += " before the program stopped";
    }
    // A condition has commas of its own.
    const std::string joint = condition.empty() ? ", " : "; ";
    if (warnings > 0) {
        text += joint + counted(warnings, "warning");
    }
    if (!report.suppressed.empty()) {
        text += joint + grouped(report.suppressed.size()) + " suppressed";
    }
    return report.interrupted ? text + " so far (interrupted: this report is partial)" : text;
}

std::uint64_t conflict_passes(const Counters& counters) {
    return counters.local_passes - std::min(counters.local_passes, counters.ideal_local_passes);
}

} // namespace stagesim::sim::report
