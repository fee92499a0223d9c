#include <stagesim/stagesim.hpp>

#include <algorithm>

namespace stagesim {

std::size_t Report::count(Severity severity) const {
    return std::ranges::count(findings, severity, &Finding::severity);
}

bool Report::is_clean() const {
    return finished && count(Severity::error) == 0;
}

const Finding* Report::find(std::string_view kind, unsigned line) const {
    const auto found = std::ranges::find_if(findings, [&](const Finding& finding) {
        return finding.kind == kind &&
               (line == 0 || std::ranges::count(finding.locations, line, &FindingLocation::line) > 0);
    });
    return found == findings.end() ? nullptr : &*found;
}

std::string_view version() {
    return STAGESIM_VERSION;
}

} // namespace stagesim
