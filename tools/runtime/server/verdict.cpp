#include "tools/runtime/server/verdict.hpp"

#include "sim/session/policy.hpp"

#include <fmt/format.h>

namespace stagesim::tools::server {

std::string Verdict::key_of(const Finding& finding) {
    std::string key = finding.kind + " " + finding.witness.kernel;
    for (const FindingLocation& place : finding.locations) {
        key += fmt::format(" {}:{}:{}", place.file, place.line, place.role);
    }
    // Without debug information, only the words tell two calls apart.
    return finding.locations.empty() ? key + finding.message : key;
}

void Verdict::add(Finding finding) {
    const auto same = std::ranges::find(findings_, key_of(finding), key_of);
    if (same != findings_.end()) {
        same->count += finding.count;
    } else {
        findings_.push_back(std::move(finding));
    }
}

void Verdict::add_note(const std::string& note) {
    if (std::ranges::count(notes_, note) == 0) {
        notes_.push_back(note);
    }
}

Report Verdict::report(const Options& options) const {
    Report report = launches_.report();
    for (Finding& finding : report.findings) {
        if (const auto side = host_sides_.find(key_of(finding)); side != host_sides_.end()) {
            finding.message += side->second.sentence;
            std::ranges::copy(side->second.locations, std::back_inserter(finding.locations));
        }
    }
    Report of_host{.findings = findings_};
    sim::session::apply_policy(of_host, options);
    // A failed call or a missing wait is often the cause of what the kernels then do wrong.
    report.findings.insert(report.findings.begin(), of_host.findings.begin(), of_host.findings.end());
    std::ranges::stable_partition(report.findings,
                                  [](const Finding& each) { return each.severity == Severity::error; });
    std::ranges::copy(of_host.suppressed, std::back_inserter(report.suppressed));
    std::ranges::copy(notes_, std::back_inserter(report.notes));
    sim::session::note_unused_suppressions(report, options);
    report.checked = true;
    return report;
}

} // namespace stagesim::tools::server
