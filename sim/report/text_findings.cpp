#include "isa/program/setting_names.hpp"
#include "sim/report/summary.hpp"
#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <span>

namespace stagesim::sim::report {
namespace {

/// No further finding is printed once the findings have nearly filled a screen.
constexpr std::ptrdiff_t screen_lines = 20;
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
    const std::vector<FindingLocation> all_places = distinct_places(finding);
    std::span<const FindingLocation> places = all_places;
    const Ink ink = finding.severity == Severity::error ? Ink::red : Ink::yellow;
    out.write(fmt::format("{}: {} ", name_of(finding.severity), finding.kind), ink);
    if (finding.count > 1) {
        out.write(fmt::format("({}) ", counted(finding.count, "time")));
    }
    out.end_with(places.empty() ? "" : "at " + place_text(places[0].file, places[0].line));
    out.write("  ").wrap(finding.message);
    if (!options.is_full) {
        places = places.first(std::min(places.size(), most_places_shown));
    }
    if (!places.empty()) {
        quote_places(out, places);
    }
    if (places.size() < all_places.size()) {
        out.write("  ").wrap("and " + counted(all_places.size() - places.size(), "more line"), Ink::faint);
    }
    if (explains) {
        out.write("  ").wrap(finding.explanation);
    }
    if (finding.fix) {
        out.write("  fix: ", Ink::green).wrap(finding.fix->message);
        const FindingLocation& place = finding.fix->location;
        if (place.line != 0 && std::ranges::count(places, place.line, &FindingLocation::line) == 0) {
            quote_line(out, place.line, place.source);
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
    const std::size_t start = out.text().size();
    const auto has_room = [&] {
        return options.is_full || std::ranges::count(out.text().substr(start), '\n') < screen_lines;
    };
    std::size_t shown = 0;
    std::set<std::string_view> explained{""};
    for (; shown < findings.size() && (shown == 0 || has_room()); ++shown) {
        const Finding& finding = findings[shown];
        out.gap();
        write_finding(out, finding, explained.insert(finding.explanation).second, options);
    }
    out.gap();
    if (shown < findings.size()) {
        out.wrap(fmt::format("Not shown: {}. {} lists them all.", tally(findings.subspan(shown)),
                             isa::name_of(isa::Setting::full_text)));
    }
    if (!report.suppressed.empty()) {
        out.wrap(fmt::format("Suppressed: {}.", tally(report.suppressed)));
    }
}

} // namespace stagesim::sim::report
