#include "tools/cli/study/results_file.hpp"

#include "sim/inputs/text.hpp"
#include "tools/cli/study/measurement_json.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <sys/file.h>

#include <cstring>

namespace stagesim::tools::study {
namespace {

constexpr int sweep_format_version = 1;
constexpr int one_line = -1;

sim::report::Json header_json(const SweepResults& results) {
    sim::report::Json axes = sim::report::Json::array();
    for (const Axis& axis : results.axes) {
        axes.push_back(
            {{"name", axis.name}, {"values", axis.values}, {"may_set_problem", axis.may_set_problem}});
    }
    return {{"stagesim_sweep", sweep_format_version},
            {"title", results.title},
            {"fingerprint", results.fingerprint},
            {"axes", axes}};
}

SweepResults parse_header(const sim::report::Json& header, const std::string& path) {
    if (const int format = header.at("stagesim_sweep"); format != sweep_format_version) {
        throw Error(
            fmt::format("{} is of version {}, and this stagesim reads version {}: run the sweep again", path,
                        format, sweep_format_version));
    }
    SweepResults results{.title = header.at("title"), .fingerprint = header.at("fingerprint")};
    for (const sim::report::Json& axis : header.at("axes")) {
        results.axes.push_back({.name = axis.at("name"),
                                .values = axis.at("values"),
                                .may_set_problem = axis.value("may_set_problem", false)});
    }
    return results;
}

sim::report::Json sketch_json(const OutputSketch& sketch) {
    sim::report::Json floats = sim::report::Json::array();
    for (const OutputSketch::Floats& part : sketch.floats) {
        floats.push_back({{"sums", part.sums}, {"tolerance", part.tolerance}});
    }
    return {{"exact", sketch.exact}, {"floats", floats}};
}

OutputSketch parse_sketch(const sim::report::Json& json) {
    OutputSketch sketch{json.at("exact")};
    for (const sim::report::Json& part : json.at("floats")) {
        sketch.floats.push_back({part.at("sums"), part.at("tolerance")});
    }
    return sketch;
}

void read_point(const sim::report::Json& row, std::uint64_t point, SweepResults& results) {
    Measurement& measurement = results.measurements[point] = row.get<Measurement>();
    if (row.contains("sketch")) {
        measurement.sketch = parse_sketch(row.at("sketch"));
    }
    measurement.problem = row.value("problem", "");
    if (row.contains("range")) {
        const sim::report::Json& range = row.at("range");
        measurement.range = {
            .low = range.at("low"), .high = range.at("high"), .tie_margin = range.at("tie_margin")};
    }
    if (row.contains("inputs")) {
        results.inputs[point] = {row.at("inputs").at("kernel"), row.at("inputs").at("files")};
    }
}

void require_same_files(const SweepResults& results) {
    std::map<std::string, std::string> digests;
    for (const auto& [point, inputs] : results.inputs) {
        for (const auto& [path, digest] : inputs.files) {
            if (digests.try_emplace(path, digest).first->second != digest) {
                throw Error(fmt::format("{} changed between the runs of these points: run each shard again, "
                                        "which repeats only what is stale",
                                        path));
            }
        }
    }
}

/// What follows the last newline is a line that a killed sweep did not finish.
std::string_view whole_lines(std::string_view text) {
    return text.substr(0, text.rfind('\n') + 1);
}

SweepResults parse_results(std::string_view text, const std::string& path) {
    const std::vector<std::string_view> lines = sim::inputs::split(whole_lines(text), '\n');
    std::size_t number = 0;
    try {
        SweepResults results = parse_header(sim::report::Json::parse(lines[0]), path);
        while (++number < lines.size()) {
            if (lines[number].empty()) {
                continue;
            }
            const sim::report::Json row = sim::report::Json::parse(lines[number]);
            const std::uint64_t point = row.at("point");
            if (point >= results.points()) {
                throw Error(fmt::format("{}:{}: the sweep has no point {}: remove the line", path, number + 1,
                                        point));
            }
            read_point(row, point, results);
        }
        return results;
    } catch (const sim::report::Json::exception&) {
        throw Error(number == 0 ? fmt::format("{} is not a file that 'stagesim sweep --results' wrote", path)
                                : fmt::format("{}:{}: the line is damaged: remove it and run the sweep again",
                                              path, number + 1));
    }
}

} // namespace

ResultsFile::ResultsFile(const std::filesystem::path& path, SweepResults& results)
    : path_(path), file_(std::fopen(path.c_str(), "ae")) {
    if (!file_) {
        throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
    }
    if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw Error(
            fmt::format("another sweep is writing {}: give each shard a file of its own", path.string()));
    }
    const std::string text = sim::inputs::read_text(path);
    const std::string header = sim::report::json_text(header_json(results), one_line);
    if (header.starts_with(text)) {
        write_line(header.substr(text.size()));
        return;
    }
    SweepResults earlier = parse_results(text, path.string());
    if (earlier.fingerprint != results.fingerprint || earlier.points() != results.points()) {
        throw Error(
            fmt::format("{} holds results for other flags or another version of the kernel: remove it, or "
                        "name another file with --results",
                        path.string()));
    }
    results.measurements = std::move(earlier.measurements);
    results.inputs = std::move(earlier.inputs);
    std::filesystem::resize_file(path,
                                 std::filesystem::file_size(path) - (text.size() - whole_lines(text).size()));
}

void ResultsFile::append(std::uint64_t point, const Measurement& measurement, const PointInputs& inputs) {
    sim::report::Json row{{"point", point}};
    row.update(sim::report::Json(measurement));
    if (measurement.sketch) {
        row["sketch"] = sketch_json(*measurement.sketch);
    }
    row["problem"] = measurement.problem;
    if (const std::optional<TimeRange>& range = measurement.range) {
        row["range"] = {{"low", range->low}, {"high", range->high}, {"tie_margin", range->tie_margin}};
    }
    row["inputs"] = {{"kernel", inputs.kernel}, {"files", inputs.files}};
    write_line(sim::report::json_text(row, one_line));
}

void ResultsFile::write_line(const std::string& line) {
    if (std::fputs(line.c_str(), file_.get()) == EOF || std::fflush(file_.get()) != 0) {
        throw Error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
    }
}

SweepResults merge_results(const std::vector<std::string>& paths) {
    SweepResults all = parse_results(sim::inputs::read_text(paths.front()), paths.front());
    for (const std::string& path : std::span(paths).subspan(1)) {
        SweepResults part = parse_results(sim::inputs::read_text(path), path);
        if (part.fingerprint != all.fingerprint || part.points() != all.points()) {
            throw Error(fmt::format("{} and {} are of different sweeps: merge the shards of one",
                                    paths.front(), path));
        }
        for (const auto& [point, inputs] : part.inputs) {
            if (!all.measurements.contains(point)) {
                all.inputs[point] = inputs;
            }
        }
        all.measurements.merge(part.measurements);
    }
    require_same_files(all);
    for (std::uint64_t point = 0; point < all.points(); ++point) {
        if (!all.measurements.contains(point)) {
            throw Error(
                fmt::format("{} of {} points are missing, the first being {}: add or finish their shards",
                            all.points() - all.measurements.size(), all.points(), all.label(point)));
        }
    }
    return all;
}

} // namespace stagesim::tools::study
