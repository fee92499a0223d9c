#include "sim/session/merge_reports.hpp"

#include "sim/findings/kind.hpp"
#include "sim/machine/dispatch.hpp"

#include <algorithm>

namespace stagesim::sim::session {
namespace {

void add_findings(std::vector<Finding>& merged, const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
        const auto same = std::ranges::find_if(merged, [&](const Finding& other) {
            return other.kind == finding.kind && other.locations == finding.locations &&
                   other.witness.kernel == finding.witness.kernel;
        });
        if (same != merged.end()) {
            same->count += finding.count;
        } else {
            merged.push_back(finding);
        }
    }
}

/// Whether the finding calls something redundant, which holds only if it is so in every launch of the kernel.
bool is_about_every_launch(const Finding& finding) {
    using findings::Kind;
    const Kind kind = findings::kind_of(finding);
    return kind == Kind::redundant_barrier || kind == Kind::redundant_fence_flag ||
           kind == Kind::redundant_ack;
}

/// Keeps such warnings only where this launch and all earlier ones of its kernel agree on them.
std::vector<Finding> agreed_findings(Report& session, const Report& launch) {
    std::vector<Finding> added = launch.findings;
    const auto is_same_kernel = [&](const LaunchSummary& summary) {
        return summary.kernel == launch.kernel && summary.file == launch.file;
    };
    if (!launch.checked || std::ranges::none_of(session.launches, is_same_kernel)) {
        return added;
    }
    const auto lacks = [&](const std::vector<Finding>& others, const Finding& finding) {
        const auto is_same = [&](const Finding& other) {
            return other.kind == finding.kind && other.locations == finding.locations;
        };
        return is_about_every_launch(finding) && finding.witness.kernel == launch.kernel &&
               std::ranges::none_of(others, is_same);
    };
    std::erase_if(session.findings, [&](const Finding& finding) { return lacks(added, finding); });
    std::erase_if(added, [&](const Finding& finding) { return lacks(session.findings, finding); });
    return added;
}

void add_summary(Report& session, const Report& launch) {
    auto summary = std::ranges::find_if(session.launches, [&](const LaunchSummary& other) {
        return other.kernel == launch.kernel && other.file == launch.file && other.launch == launch.launch;
    });
    if (summary == session.launches.end()) {
        summary = session.launches.insert(summary, {launch.kernel, launch.file, launch.launch});
    }
    ++summary->count;
    if (launch.profile) {
        ++summary->profiled;
        summary->cycles += launch.profile->cycles;
        summary->seconds += launch.profile->seconds;
    }
}

template <class Item>
void add_new(std::vector<Item>& merged, const std::vector<Item>& items) {
    std::ranges::copy_if(items, std::back_inserter(merged),
                         [&](const Item& item) { return std::ranges::count(merged, item) == 0; });
}

} // namespace

void add_launch(Report& session, const Report& launch) {
    if (session.launches.empty()) {
        session = launch;
        add_summary(session, launch);
        return;
    }
    if (std::ranges::count(session.launches, launch.kernel, &LaunchSummary::kernel) == 0) {
        session.kernel += ", " + launch.kernel;
    }
    if (session.device != launch.device) {
        session.device.clear();
    }
    session.checked = session.checked && launch.checked;
    session.finished = session.finished && launch.finished;
    session.interrupted = session.interrupted || launch.interrupted;
    add_findings(session.findings, agreed_findings(session, launch));
    std::ranges::stable_partition(session.findings,
                                  [](const Finding& finding) { return finding.severity == Severity::error; });
    add_findings(session.suppressed, launch.suppressed);
    add_new(session.advice, launch.advice);
    add_new(session.notes, launch.notes);
    session.advised = session.advised || launch.advised;
    session.printed.append(launch.printed, 0, machine::Totals::most_printed_bytes - session.printed.size());
    if (session.passed_limit.empty()) {
        session.passed_limit = launch.passed_limit;
    }
    if (session.device_refusal.empty()) {
        session.device_refusal = launch.device_refusal;
    }
    // A profile and an inspection describe a single launch, so a merged report has neither.
    session.profile.reset();
    session.inspection.reset();
    add_summary(session, launch);
}

} // namespace stagesim::sim::session
