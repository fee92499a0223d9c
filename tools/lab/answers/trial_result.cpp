#include "tools/lab/answers/trial_result.hpp"

#include "sim/findings/kind.hpp"
#include "sim/inputs/text.hpp"
#include "sim/report/json.hpp"
#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::tools::answers {
namespace {

using sim::report::Json;

/// "data-race on lines 12, 14"
std::string kind_and_lines(const Finding& finding) {
    std::vector<unsigned> lines;
    for (const FindingLocation& place : finding.locations) {
        if (std::ranges::count(lines, place.line) == 0) {
            lines.push_back(place.line);
        }
    }
    return lines.empty() ? finding.kind
                         : fmt::format("{} on line{} {}", finding.kind, lines.size() > 1 ? "s" : "",
                                       fmt::join(lines, ", "));
}

Json fault_json(const std::optional<Fault>& fault) {
    return fault ? Json::array({fault->summary, fault->discreet, fault->detail}) : Json();
}

std::optional<Fault> parse_fault(const Json& json) {
    return json.is_null() ? std::nullopt : std::optional(Fault{json.at(0), json.at(1), json.at(2)});
}

} // namespace

std::optional<Fault> first_error(const Report& report) {
    std::vector<Finding> errors;
    std::ranges::copy_if(report.findings, std::back_inserter(errors), [](const Finding& finding) {
        return finding.severity == Severity::error &&
               sim::findings::kind_of(finding) != sim::findings::Kind::wrong_output;
    });
    if (errors.empty()) {
        return std::nullopt;
    }
    sim::report::Terminal out(false);
    sim::report::write_findings(out, {.findings = {errors.front()}}, {});
    const std::string text = kind_and_lines(errors.front());
    return Fault{errors.size() == 1
                     ? text
                     : fmt::format("{}, and {}", text, sim::report::counted(errors.size() - 1, "more error")),
                 text, std::string(sim::inputs::trim(out.text())) + "\n"};
}

std::string passage(const std::string& text, const std::optional<FindingLocation>& place) {
    sim::report::Terminal out(false);
    out.wrap(text);
    if (place) {
        sim::report::quote_line(out, place->line, sim::inputs::trim(place->source));
    }
    return out.text();
}

std::string results_json(const std::vector<TrialResult>& results) {
    return sim::report::json_text(sim::report::json_array(results, [](const TrialResult& result) {
        Json counts = Json::object();
        for (const auto& [name, measured] : result.counts) {
            const FindingLocation worst = measured.worst.value_or(FindingLocation{});
            counts[name] = {measured.value, worst.line, worst.source};
        }
        return Json::array(
            {fault_json(result.error), fault_json(result.wrong_output), counts, result.printed});
    }));
}

std::vector<TrialResult> parse_results(std::string_view json) try {
    std::vector<TrialResult> results;
    for (const Json& fields : Json::parse(json)) {
        results.push_back({parse_fault(fields.at(0)), parse_fault(fields.at(1)), {}, fields.at(3)});
        for (const auto& [name, count] : fields.at(2).items()) {
            const FindingLocation worst{.line = count.at(1), .source = count.at(2)};
            results.back().counts[name] = {count.at(0),
                                           worst.line == 0 ? std::nullopt : std::optional(worst)};
        }
    }
    return results;
} catch (const Json::exception&) {
    throw Error("the program's run gave no results");
}

} // namespace stagesim::tools::answers
