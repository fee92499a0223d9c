#include "sim/report/json.hpp"
#include "sim/report/wording.hpp"

#include <stagesim/stagesim.hpp>

#include <fmt/format.h>

#include <cctype>
#include <filesystem>

namespace stagesim::sim {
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
Json sarif_message(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (letter == '{' || letter == '}') {
            escaped += letter;
        } else if (letter == '(' && escaped.ends_with(']')) {
            escaped += ' ';
        }
        escaped += letter;
    }
    return {{"text", escaped}};
}

Json sarif_location(const FindingLocation& place) {
    Json region{{"startLine", std::max(place.line, 1U)}};
    if (!place.source.empty()) {
        region["snippet"] = {{"text", place.source}};
    }
    Json location;
    location["physicalLocation"] = {{"artifactLocation", {{"uri", file_uri(place.file)}}},
                                    {"region", region}};
    if (!place.role.empty()) {
        location["message"] = sarif_message(place.role);
    }
    return location;
}

Json sarif_rule(const Finding& finding) {
    const std::string& description = finding.explanation.empty() ? finding.kind : finding.explanation;
    return {{"id", finding.kind},
            {"shortDescription", sarif_message(finding.kind)},
            {"fullDescription", sarif_message(description)},
            {"help", sarif_message(description)}};
}

Json sarif_result(const Report& report, const Finding& finding) {
    // Code scanning drops a result that has no place.
    const FindingLocation first =
        finding.locations.empty() ? FindingLocation{.file = report.file} : finding.locations.front();
    Json related = Json::array();
    for (std::size_t index = 1; index < finding.locations.size(); ++index) {
        related.push_back(sarif_location(finding.locations[index]));
        related.back()["id"] = index;
    }
    return {
        {"ruleId", finding.kind},
        {"level", name_of(finding.severity)},
        {"message", sarif_message(finding.message + (finding.fix ? "\nFix: " + finding.fix->message : ""))},
        {"locations", Json::array({sarif_location(first)})},
        {"relatedLocations", related},
        {"occurrenceCount", std::max<std::uint64_t>(finding.count, 1)}};
}

} // namespace
} // namespace stagesim::sim

std::string stagesim::to_sarif(const Report& report) {
    using namespace sim;
    Json rules = Json::array();
    Json results = Json::array();
    const auto add = [&](const Finding& finding) -> Json& {
        if (std::none_of(rules.begin(), rules.end(),
                         [&](const Json& rule) { return rule["id"] == finding.kind; })) {
            rules.push_back(sarif_rule(finding));
        }
        results.push_back(sarif_result(report, finding));
        return results.back();
    };
    for (const Finding& finding : report.findings) {
        add(finding);
    }
    for (const Finding& finding : report.suppressed) {
        add(finding)["suppressions"][0]["kind"] = "external";
    }
    Json run;
    run["tool"]["driver"] = {{"name", "stagesim"}, {"semanticVersion", version()}, {"rules", rules}};
    run["invocations"][0]["executionSuccessful"] = !report.interrupted;
    run["results"] = results;
    return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                      {"version", "2.1.0"},
                      {"runs", Json::array({run})}});
}
