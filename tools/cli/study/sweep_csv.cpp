#include "sim/report/escaping.hpp"
#include "tools/cli/study/measurement_json.hpp"
#include "tools/cli/study/sweep_formats.hpp"

namespace stagesim::tools::study {
namespace {

/// The fields of the results file, with the stalls spread out. What was not timed stays empty.
std::vector<std::pair<std::string, std::string>> csv_fields(const Measurement& measurement) {
    std::vector<std::pair<std::string, std::string>> fields;
    bool is_known = true;
    const sim::report::Json flat = sim::report::Json(measurement).flatten();
    for (const auto& [pointer, value] : flat.items()) {
        std::string name = pointer.substr(1);
        if (name == "timed") {
            is_known = measurement.is_timed;
            continue;
        }
        std::ranges::replace(name, '/', '_');
        const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
        fields.emplace_back(name, is_known ? text : "");
    }
    return fields;
}

} // namespace

std::string sweep_csv(const SweepResults& results, const Ranking& ranking) {
    std::vector<std::string> heading(results.axes.size());
    std::ranges::transform(results.axes, heading.begin(), &Axis::name);
    heading.emplace_back("best");
    for (const auto& [name, value] : csv_fields({})) {
        heading.push_back(name);
    }
    heading.insert(heading.end(), {"outvoted", "tied", "low_seconds", "high_seconds"});
    std::string text = sim::report::csv_line(heading);
    for (const auto& [point, measurement] : results.measurements) {
        std::vector<std::string> cells = results.values_at(point);
        cells.emplace_back(point == ranking.best ? "true" : "false");
        for (const auto& [name, value] : csv_fields(measurement)) {
            cells.push_back(value);
        }
        cells.emplace_back(ranking.outvoted.contains(point) ? "true" : "false");
        cells.emplace_back(ranking.tied.contains(point) ? "true" : "false");
        for (const auto end : {&TimeRange::low, &TimeRange::high}) {
            cells.push_back(measurement.range
                                ? sim::report::Json(*measurement.range.*end * measurement.seconds).dump()
                                : "");
        }
        text += sim::report::csv_line(cells);
    }
    return text;
}

} // namespace stagesim::tools::study
