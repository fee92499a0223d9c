#include "sim/session/merge_reports.hpp"

#include "sim/findings/kind.hpp"
#include "sim/machine/dispatch.hpp"

#include <algorithm>

namespace stagesim::sim::session {
namespace {

bool is_same_finding(const Finding& one, const Finding& other) {
    return one.kind == other.kind && one.locations == other.locations &&
           one.witness.kernel == other.witness.kernel;
}

/// A later launch may show that the thing is needed after all. But one that was made an error has failed its
/// launch, and stays.
bool can_be_withdrawn(const Finding& finding) {
    return finding.severity == Severity::warning && findings::calls_redundant(findings::kind_of(finding));
}

void add_needs(std::vector<Need>& merged, const std::vector<Need>& needs) {
    for (const Need& need : needs) {
        const auto same = std::ranges::find(merged, need.buffer, &Need::buffer);
        if (same == merged.end()) {
            merged.push_back(need);
        } else {
            *same = {need.buffer, std::max(same->elements, need.elements), std::max(same->bytes, need.bytes),
                     same->follows_contents || need.follows_contents};
        }
    }
}

void add_summary(Report& session, const Report& launch) {
    auto summary = std::ranges::find_if(session.launches, [&](const LaunchSummary& other) {
        return other.kernel == launch.kernel && other.file == launch.file && other.launch == launch.launch;
    });
    if (summary == session.launches.end()) {
        summary = session.launches.insert(summary, {.kernel = launch.kernel,
                                                    .file = launch.file,
                                                    .launch = launch.launch,
                                                    .is_cuda = launch.is_cuda});
        summary->first = launch.inspection ? std::make_shared<const Report>(launch) : nullptr;
    }
    ++summary->count;
    if (launch.profile) {
        ++summary->profiled;
        summary->cycles += launch.profile->cycles;
        summary->seconds += launch.profile->seconds;
        summary->low_seconds += launch.profile->range.low * launch.profile->seconds;
        summary->high_seconds += launch.profile->range.high * launch.profile->seconds;
        summary->acks += launch.profile->acks.executed();
    }
}

template <class Item>
void add_new(std::vector<Item>& merged, const std::vector<Item>& items) {
    std::ranges::copy_if(items, std::back_inserter(merged),
                         [&](const Item& item) { return std::ranges::count(merged, item) == 0; });
}

void keep_reason_for_acks(std::vector<std::string>& notes, const std::optional<Profile>& profile) {
    if (profile && profile->acks.executed() > 0) {
        add_new(notes, {profile->acks.explanation});
    }
}

} // namespace

void add_finding(std::vector<Finding>& merged, const Finding& finding) {
    const auto same =
        std::ranges::find_if(merged, [&](const Finding& other) { return is_same_finding(finding, other); });
    if (same == merged.end()) {
        merged.push_back(finding);
        return;
    }
    const std::uint64_t count = same->count + finding.count;
    // What made-up contents caused in one launch may be real in the next.
    if (finding.severity > same->severity) {
        *same = finding;
    }
    same->count = count;
}

void add_scope(Report& merged, const Report& launch) {
    for (const Finding& finding : launch.suppressed) {
        add_finding(merged.suppressed, finding);
    }
    merged.holds_for_all_data = merged.holds_for_all_data && launch.holds_for_all_data;
    merged.data_dependence = merged.data_dependence ? merged.data_dependence : launch.data_dependence;
    merged.coverage.add(launch.coverage);
    add_needs(merged.needs, launch.needs);
    add_new(merged.notes, launch.notes);
}

void MergedReport::add(const Report& launch) {
    Report& session = merged_;
    add_redundancies(launch);
    if (session.launches.empty()) {
        session = launch;
        std::erase_if(session.findings, can_be_withdrawn);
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
    for (const Finding& finding : launch.findings) {
        if (!can_be_withdrawn(finding)) {
            add_finding(session.findings, finding);
        }
    }
    std::ranges::stable_partition(session.findings,
                                  [](const Finding& finding) { return finding.severity == Severity::error; });
    add_new(session.advice, launch.advice);
    add_scope(session, launch);
    session.advised = session.advised || launch.advised;
    session.printed.append(launch.printed, 0, machine::Totals::most_printed_bytes - session.printed.size());
    if (session.passed_limit.empty()) {
        session.passed_limit = launch.passed_limit;
    }
    if (session.device_refusal.empty()) {
        session.device_refusal = launch.device_refusal;
    }
    // A profile and an inspection describe a single launch, so a merged report has neither.
    keep_reason_for_acks(session.notes, session.profile);
    keep_reason_for_acks(session.notes, launch.profile);
    session.profile.reset();
    session.inspection.reset();
    add_summary(session, launch);
}

void MergedReport::add_redundancies(const Report& launch) {
    // A profile does not look for them, so it neither agrees nor disagrees.
    if (!launch.checked) {
        return;
    }
    const auto [entry, is_first] = redundancies_.try_emplace({launch.kernel, launch.file});
    std::vector<Finding> agreed;
    for (const Finding& finding : launch.findings) {
        const auto earlier = std::ranges::find_if(
            entry->second, [&](const Finding& other) { return is_same_finding(finding, other); });
        if (earlier != entry->second.end()) {
            agreed.push_back(*earlier);
            agreed.back().count += finding.count;
        } else if (is_first && can_be_withdrawn(finding)) {
            agreed.push_back(finding);
        }
    }
    entry->second = std::move(agreed);
}

Report MergedReport::report() const {
    Report report = merged_;
    for (const auto& [kernel, warnings] : redundancies_) {
        report.findings.insert(report.findings.end(), warnings.begin(), warnings.end());
    }
    return report;
}

} // namespace stagesim::sim::session
