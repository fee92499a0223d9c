#include "sim/verification/summary.hpp"

#include "sim/findings/kind.hpp"
#include "sim/session/merge_reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace stagesim::sim::verification {
namespace {

using findings::Kind;

/// Rewords a warning about one launch, which every run has confirmed.
Finding for_whole_range(Finding warning) {
    constexpr std::string_view one_launch = "in this launch";
    if (const std::size_t place = warning.message.find(one_launch); place != std::string::npos) {
        warning.message.replace(place, one_launch.size(), "in any launch that was run");
    }
    warning.explanation =
        warning.explanation.substr(0, warning.explanation.find(" That holds for this launch"));
    return warning;
}

} // namespace

void Summary::add_redundancies(const Report& run) {
    std::map<Line, const Finding*> warnings;
    for (const Finding& finding : run.findings) {
        if (findings::calls_redundant(findings::kind_of(finding)) && !finding.locations.empty()) {
            warnings[{finding.locations.front().file, finding.locations.front().line}] = &finding;
        }
    }
    for (const auto& [file, lines] : run.coverage.files) {
        for (const auto& [number, line] : lines) {
            if (!(line.has_barrier ? line.is_barrier_reached : line.is_reached)) {
                continue;
            }
            Redundancy& known = redundancies_[{file, number}];
            const auto warned = warnings.find({file, number});
            const Finding* const warning = warned == warnings.end() ? nullptr : warned->second;
            const auto is_whole = [](const Finding& each) {
                return findings::kind_of(each) == Kind::redundant_barrier;
            };
            // A barrier that one launch can do without, and of which another needs one fence, can lose the
            // other.
            if (warning != nullptr && (!known.warning || is_whole(*known.warning))) {
                known.warning = *warning;
            } else if (warning == nullptr ||
                       (!is_whole(*warning) && warning->message != known.warning->message)) {
                known.is_needed = true;
            }
        }
    }
}

void Summary::add_warning(const Finding& warning, const std::string& values) {
    const std::size_t known = merged_->findings.size();
    session::add_finding(merged_->findings, warning);
    if (merged_->findings.size() > known && !values.empty()) {
        merged_->findings.back().message += fmt::format(", with {}", values);
    }
}

void Summary::add(Report run, const std::string& values, bool was_advised) {
    if (was_advised) {
        add_redundancies(run);
    }
    const std::vector<Finding> warnings = std::exchange(run.findings, {});
    if (!merged_) {
        merged_ = std::move(run);
    } else {
        session::add_scope(*merged_, run);
    }
    for (const Finding& warning : warnings) {
        if (findings::kind_of(warning) == Kind::no_access) {
            no_access_ = warning;
        } else if (!findings::calls_redundant(findings::kind_of(warning))) {
            add_warning(warning, values);
        }
    }
}

bool Summary::wants_advice() const {
    if (!merged_) {
        return true;
    }
    const auto is_open = [](const auto& entry) {
        return entry.second.warning && !entry.second.is_needed;
    };
    const auto has_unreached_barrier = [&](const auto& file) {
        return !merged_->coverage.unreached_barriers(file.first).empty();
    };
    return std::ranges::any_of(redundancies_, is_open) ||
           std::ranges::any_of(merged_->coverage.files, has_unreached_barrier);
}

Report Summary::report() const {
    Report report = merged_.value_or(Report{});
    report.printed.clear();
    for (const auto& [line, known] : redundancies_) {
        if (known.warning && !known.is_needed) {
            report.findings.push_back(for_whole_range(*known.warning));
        }
    }
    if (no_access_ && !report.coverage.touches_memory) {
        report.findings.push_back(*no_access_);
    }
    return report;
}

} // namespace stagesim::sim::verification
