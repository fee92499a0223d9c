#include "sim/session/policy.hpp"

#include "sim/findings/kind.hpp"
#include "sim/report/summary.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

namespace stagesim::sim::session {
namespace {

/// Makes an over-budget finding, located at the line with the highest `cost`.
template <class Cost>
Finding over_budget(const Profile& profile, std::string message, Cost cost) {
    Finding finding = findings::finding_of(findings::Kind::over_budget);
    finding.message = std::move(message);
    const std::vector<report::LineProfile> lines = report::line_profiles(profile);
    if (const auto worst = std::ranges::max_element(lines, {}, cost); worst != lines.end()) {
        finding.locations.push_back(
            {worst->file, worst->line, "worst", worst->source, worst->instructions.front()->kernel_line});
    }
    return finding;
}

void check_budgets(const Profile& profile, const Budgets& budgets, std::vector<Finding>& findings) {
    if (budgets.cycles && profile.cycles > *budgets.cycles) {
        const std::string message =
            fmt::format("The launch takes {}, and the budget is {}.",
                        report::counted(profile.cycles, "cycle"), report::grouped(*budgets.cycles));
        findings.push_back(over_budget(
            profile, message, [](const Counters& line) { return line.issued + line.exposed.total(); }));
    }
    if (const std::uint64_t extra = report::conflict_passes(profile.total);
        budgets.conflicts && extra > *budgets.conflicts) {
        const std::string message =
            fmt::format("Bank conflicts cost {}, and the budget is {}.", report::counted(extra, "extra pass"),
                        report::grouped(*budgets.conflicts));
        findings.push_back(over_budget(profile, message, report::conflict_passes));
    }
    for (const auto& budget : budgets.stall_shares) {
        const Stall reason = budget.first;
        const double share = report::share_of(profile.total.stalls[reason], profile.resident_cycles);
        if (share > budget.second) {
            const std::string message =
                fmt::format("Stalls on {} take {:.3g}% of the wavefronts' cycles, and the budget is {:.3g}%.",
                            name_of(reason), 100 * share, 100 * budget.second);
            findings.push_back(
                over_budget(profile, message, [=](const Counters& line) { return line.stalls[reason]; }));
        }
    }
}

bool covers(const Suppression& suppression, const Finding& finding) {
    const auto is_named = [&](const FindingLocation& place) {
        const bool is_in_file =
            suppression.file.empty() || ("/" + place.file).ends_with("/" + suppression.file);
        return is_in_file && (suppression.line == 0 || suppression.line == place.line);
    };
    const bool is_everywhere = suppression.line == 0 && suppression.file.empty();
    return finding.kind == suppression.kind &&
           (is_everywhere || std::ranges::any_of(finding.locations, is_named));
}

template <class Test>
void move_findings(std::vector<Finding>& from, std::vector<Finding>& to, Test test) {
    std::ranges::copy_if(from, std::back_inserter(to), test);
    std::erase_if(from, test);
}

void put_errors_first(std::vector<Finding>& findings) {
    std::vector<Finding> warnings;
    move_findings(findings, warnings,
                  [](const Finding& finding) { return finding.severity == Severity::warning; });
    findings.insert(findings.end(), warnings.begin(), warnings.end());
}

} // namespace

bool has_budget(const Budgets& budgets) {
    return budgets.cycles || budgets.conflicts || !budgets.stall_shares.empty();
}

void apply_policy(Report& report, const Options& options) {
    if (report.profile) {
        check_budgets(*report.profile, options.budgets, report.findings);
    }
    for (Finding& finding : report.findings) {
        finding.witness.kernel = report.kernel;
    }
    for (const Suppression& suppression : options.suppressions) {
        move_findings(report.findings, report.suppressed,
                      [&](const Finding& finding) { return covers(suppression, finding); });
    }
    put_errors_first(report.findings);
    if (options.warnings_are_errors) {
        for (Finding& finding : report.findings) {
            finding.severity = Severity::error;
        }
    }
}

void note_unused_suppressions(Report& report, const Options& options) {
    for (const Suppression& suppression : options.suppressions) {
        if (std::ranges::none_of(report.suppressed,
                                 [&](const Finding& finding) { return covers(suppression, finding); })) {
            const std::string where =
                suppression.line == 0 ? "" : fmt::format(" on line {}", suppression.line);
            report.notes.push_back(
                fmt::format("The suppression of {}{} matched no finding.", suppression.kind, where));
        }
    }
}

} // namespace stagesim::sim::session
