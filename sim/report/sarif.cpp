#include "sim/report/json.hpp"
#include "sim/report/wording.hpp"

#include <stagesim/stagesim.hpp>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include <cctype>
#include <filesystem>
#include <set>

namespace stagesim::sim::report {
namespace {

/// Code scanning wants paths from the repository's root, which is where CI jobs run.
std::string file_uri(const std::string& file) {
    std::filesystem::path path = std::filesystem::path(file).lexically_normal();
    if (const auto relative = path.lexically_relative(std::filesystem::current_path());
        !relative.empty() && *relative.begin() != "..") {
        path = relative;
    }
    std::string uri = path.is_absolute() ? "file://" : "";
    for (const unsigned char letter : path.generic_string()) {
        const bool is_safe =
            (letter < 0x80 && std::isalnum(letter) != 0) ||
            std::string_view("/-._~").find(static_cast<char>(letter)) != std::string_view::npos;
        uri += is_safe ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
    }
    return uri;
}

/// SARIF reads "{0}" as a placeholder and "[text](target)" as a link.
std::string sarif_text(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (letter == '{' || letter == '}') {
            escaped += letter;
        } else if (letter == '(' && escaped.ends_with(']')) {
            escaped += ' ';
        }
        escaped += letter;
    }
    return escaped;
}

Json sarif_message(std::string_view text) {
    return {{"text", sarif_text(text)}};
}

/// A region for the whole line. GitHub's code scanning requires all four bounds.
Json sarif_region(const FindingLocation& place) {
    const unsigned line = std::max(place.line, 1U);
    const auto starts_code_point = [](char byte) {
        return !boost::locale::utf::utf_traits<char>::is_trail(byte);
    };
    Json region{{"startLine", line},
                {"startColumn", 1},
                {"endLine", line},
                {"endColumn", 1 + std::ranges::count_if(place.source, starts_code_point)}};
    if (!place.source.empty()) {
        region["snippet"] = {{"text", place.source}};
    }
    return region;
}

Json sarif_location(const FindingLocation& place) {
    Json location;
    location["physicalLocation"] = {{"artifactLocation", {{"uri", file_uri(place.file)}}},
                                    {"region", sarif_region(place)}};
    if (!place.role.empty()) {
        location["message"] = sarif_message(place.role);
    }
    return location;
}

/// A rule is shared by all findings of its kind, so each finding's own explanation goes in its result.
Json sarif_rule(const Finding& finding) {
    std::string title = finding.kind;
    std::ranges::replace(title, '-', ' ');
    const std::string description = fmt::format("stagesim reported {} when it ran the kernel.", finding.kind);
    return {{"id", finding.kind},
            {"shortDescription", sarif_message(title)},
            {"fullDescription", sarif_message(description)},
            {"help",
             sarif_message(description + " Its manual describes each kind in docs/reference/findings.md.")},
            {"defaultConfiguration", {{"level", name_of(finding.severity)}}}};
}

Json sarif_result(const Report& report, const Finding& finding) {
    // Code scanning drops a result that has no place.
    const FindingLocation first =
        finding.locations.empty() ? FindingLocation{.file = report.file} : finding.locations.front();
    std::string text = sarif_text(finding.message);
    if (!finding.explanation.empty()) {
        text += "\n" + sarif_text(finding.explanation);
    }
    Json related = Json::array();
    for (std::size_t index = 1; index < finding.locations.size(); ++index) {
        const FindingLocation& place = finding.locations[index];
        related.push_back(sarif_location(place));
        related.back()["id"] = index;
        // Code scanning shows only the related places that the message links to.
        text += fmt::format("\nSee the [{} on line {}]({}).", sarif_text(place.role), place.line, index);
    }
    if (finding.fix) {
        text += "\nFix: " + sarif_text(finding.fix->message);
    }
    return {{"ruleId", finding.kind},      {"level", name_of(finding.severity)},
            {"message", {{"text", text}}}, {"locations", Json::array({sarif_location(first)})},
            {"relatedLocations", related}, {"occurrenceCount", std::max<std::uint64_t>(finding.count, 1)}};
}

/// Code scanning keeps one upload for each category, and closes the alerts that a newer upload lacks. So only
/// the same check of the same launch may have the same category.
std::string sarif_category(const Report& report) {
    const auto sizes = [](const Extent& extent) {
        return fmt::format("{}x{}x{}", extent.x, extent.y, extent.z);
    };
    std::string launch = fmt::format("{}-by-{}", sizes(report.launch.global), sizes(report.launch.local));
    if (report.launch.dynamic_local_bytes != 0) {
        launch += fmt::format("-shared-{}", report.launch.dynamic_local_bytes);
    }
    for (const std::string& part : {report.device, report.variant}) {
        launch += part.empty() ? "" : "-" + part;
    }
    // The category is the id up to its last slash.
    return fmt::format("{}/{}/{}/{}/", report.checked ? "stagesim" : "stagesim-profile",
                       file_uri(report.file), report.kernel, launch);
}

Json sarif_invocation(const Report& report) {
    Json invocation{{"executionSuccessful", !report.interrupted && report.passed_limit.empty()}};
    const auto warn = [&](std::string_view text) {
        invocation["toolExecutionNotifications"].push_back(
            {{"level", "warning"}, {"message", sarif_message(text)}});
    };
    if (!report.checked) {
        warn("The kernel was profiled and not checked, so races and other errors were not looked for.");
    }
    if (!report.passed_limit.empty()) {
        warn(report.passed_limit);
    }
    return invocation;
}

} // namespace
} // namespace stagesim::sim::report

std::string stagesim::to_sarif(const Report& report) {
    using namespace sim::report;
    std::set<std::string_view> kinds;
    Json rules = Json::array();
    Json results = Json::array();
    for (const Finding& finding : report.findings) {
        if (kinds.insert(finding.kind).second) {
            rules.push_back(sarif_rule(finding));
        }
        results.push_back(sarif_result(report, finding));
    }
    Json run;
    run["tool"]["driver"] = {{"name", "stagesim"}, {"semanticVersion", version()}, {"rules", rules}};
    run["automationDetails"]["id"] = sarif_category(report);
    run["invocations"][0] = sarif_invocation(report);
    run["columnKind"] = "unicodeCodePoints";
    run["results"] = results;
    // Code scanning would raise an alert even for a result marked as suppressed, so those are only counted.
    run["properties"]["suppressed"] = report.suppressed.size();
    run["properties"]["checked"] = report.checked;
    return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", Json::array({run})}});
}
