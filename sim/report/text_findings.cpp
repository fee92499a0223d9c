#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <span>

namespace stagesim::sim {
namespace {

constexpr std::size_t most_findings_shown = 4;
constexpr std::size_t most_places_shown = 6;

void quote_places(Terminal& out, std::span<const FindingLocation> places) {
    std::size_t role_width = 0;
    for (const FindingLocation& place : places) {
        role_width = std::max(role_width, place.role.size());
    }
    const std::string* file = &places.front().file;
    for (const FindingLocation& place : places) {
        if (place.file != *file) {
            file = &place.file;
            out.write("  ").wrap("in " + place.file, Ink::faint);
        }
        quote_line(out, place.line, place.source, fitted(place.role, role_width));
    }
}

void write_finding(Terminal& out, const Finding& finding, bool explains, const TextOptions& options) {
    std::span<const FindingLocation> places = finding.locations;
    std::string where = places.empty() ? "" : "at " + place_text(places[0].file, places[0].line);
    if (finding.count > 1) {
        where += fmt::format(" ({})", counted(finding.count, "time"));
    }
    const Ink ink = finding.severity == Severity::error ? Ink::red : Ink::yellow;
    out.write(fmt::format("{}: {} ", name_of(finding.severity), finding.kind), ink).wrap(where);
    out.write("  ").wrap(finding.message);
    if (!options.is_full) {
        places = places.first(std::min(places.size(), most_places_shown));
    }
    if (!places.empty()) {
        quote_places(out, places);
    }
    if (places.size() < finding.locations.size()) {
        out.write("  ").wrap("and " + counted(finding.locations.size() - places.size(), "more line"),
                             Ink::faint);
    }
    if (explains) {
        out.write("  ").wrap(finding.explanation);
    }
    if (finding.fix) {
        out.write("  fix: ", Ink::green).wrap(finding.fix->message);
        if (finding.fix->location.line != 0) {
            quote_line(out, finding.fix->location.line, finding.fix->location.source);
        }
    }
}

/// "3 data-race, 1 out-of-bounds"
std::string tally(std::span<const Finding> findings) {
    std::map<std::string_view, std::size_t> counts;
    for (const Finding& finding : findings) {
        ++counts[finding.kind];
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [kind, count] : counts) {
        parts.push_back(fmt::format("{} {}", grouped(count), kind));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace

void write_findings(Terminal& out, const Report& report, const TextOptions& options) {
    const std::span<const Finding> findings = report.findings;
    const std::size_t shown =
        options.is_full ? findings.size() : std::min(findings.size(), most_findings_shown);
    std::set<std::string_view> explained{""};
    for (const Finding& finding : findings.first(shown)) {
        out.gap();
        write_finding(out, finding, explained.insert(finding.explanation).second, options);
    }
    out.gap();
    if (shown < findings.size()) {
        out.wrap(fmt::format("Not shown: {}. --full lists them all.", tally(findings.subspan(shown))));
    }
    if (!report.suppressed.empty()) {
        out.wrap(fmt::format("Suppressed: {}.", tally(report.suppressed)));
    }
}

} // namespace stagesim::sim
