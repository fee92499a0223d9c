#include "sim/inputs/text.hpp"
#include "sim/report/terminal.hpp"
#include "sim/report/text_sections.hpp"
#include "sim/report/wording.hpp"
#include "tools/cli/request/request_flags.hpp"
#include "tools/cli/request/values.hpp"
#include "tools/cli/study/results_file.hpp"
#include "tools/cli/study/sweep_formats.hpp"
#include "tools/cli/study/verified_shards.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/console/output_files.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <fstream>
#include <set>

// `sweep`, and `merge`, which joins its shards.
namespace stagesim::tools::cli {
namespace {

struct SweepSettings {
    request::Request request;
    std::vector<study::Axis> axes;
    std::optional<Shard> shard;
    std::string results_path;
    std::string csv_path;
    std::string plot_path;
    std::vector<std::string> merged_paths;
    bool accepts_any_output = false;

    study::Ranking rank(const study::SweepResults& results) const {
        return study::rank(results, accepts_any_output);
    }
};

/// What a point includes is not known if it does not compile or is another shard's. So a file is replaced
/// only if it is empty, is named for the format, or has the format's mark in its first line.
void refuse_other_file(const std::string& path, std::string_view extension, std::string_view mark) {
    if (std::error_code absent; path == "-" || path == "/dev/stdout" ||
                                !std::filesystem::is_regular_file(path, absent) ||
                                sim::inputs::extension_of(std::filesystem::canonical(path)) == extension) {
        return;
    }
    std::ifstream file = sim::inputs::open_file(path);
    if (std::string line; std::getline(file, line) && line.find(mark) == std::string::npos) {
        throw Error(fmt::format("cannot write {}: that would replace a file that no sweep wrote; remove it, "
                                "or give the output a name that ends in {}",
                                path, extension));
    }
}

console::OutputFiles sweep_outputs(const SweepSettings& settings, const study::SweepResults& results,
                                   const std::vector<std::filesystem::path>& inputs) {
    console::OutputFiles files(inputs);
    files.add_text(settings.csv_path, [&] { return sweep_csv(results, settings.rank(results)); });
    files.add_text(settings.plot_path, [&] { return sweep_plot(results, settings.rank(results)); });
    refuse_other_file(settings.csv_path, ".csv", ",best,status,reason,");
    refuse_other_file(settings.plot_path, ".svg", "<svg ");
    return files;
}

void print_table(const SweepSettings& settings, const study::SweepResults& results) {
    console::print(sweep_table(results, settings.rank(results), console::uses_colour()));
}

/// Some points are expected to fail: only a sweep in which all do has failed.
int conclude(const SweepSettings& settings, const study::SweepResults& results,
             const console::OutputFiles& files) {
    files.commit();
    if (!files.takes_standard_output()) {
        print_table(settings, results);
    }
    const auto is_clean = [](const auto& entry) {
        return entry.second.status == study::Measurement::Status::clean;
    };
    if (std::ranges::any_of(results.measurements, is_clean) ||
        results.measurements.size() < results.points()) {
        return flags::status_clean;
    }
    const auto has_errors = [](const auto& entry) {
        return entry.second.errors > 0;
    };
    return std::ranges::any_of(results.measurements, has_errors) ? flags::status_errors_found
                                                                 : flags::status_cannot_run;
}

/// Without --results, a sweep into a CSV file keeps its points beside that file until it is done.
std::string results_path_of(const SweepSettings& settings) {
    if (settings.shard && settings.results_path.empty()) {
        throw Error("--shard needs --results PATH, a file of its own that 'stagesim merge' can read");
    }
    const bool has_csv_file = settings.csv_path.ends_with(".csv");
    return settings.results_path.empty() && has_csv_file ? settings.csv_path + ".partial"
                                                         : settings.results_path;
}

void resume(study::SweepRunner& runner, study::SweepResults& results, const std::string& results_path) {
    if (results.measurements.empty()) {
        return;
    }
    const std::size_t stale = runner.drop_stale_points(results);
    fmt::print(stderr, "Resuming: {} holds {} of the points{}.\n", sim::report::printable(results_path),
               results.measurements.size(),
               stale == 0 ? "" : fmt::format(", and {} whose inputs have changed", stale));
}

int sweep(const SweepSettings& settings) {
    const std::string results_path = results_path_of(settings);
    study::SweepRunner runner(settings.request, settings.axes);
    study::SweepResults results = runner.plan();
    console::OutputFiles files = sweep_outputs(settings, results, runner.known_files());
    std::optional<study::ResultsFile> results_file;
    if (!results_path.empty()) {
        files.reserve(results_path);
        results_file.emplace(results_path, results);
        resume(runner, results, results_path);
        files.protect(runner.known_files());
    }

    const Shard shard = settings.shard.value_or(Shard{});
    for (std::uint64_t point = 0; point < results.points(); ++point) {
        if (point % shard.count != shard.first || results.measurements.contains(point)) {
            continue;
        }
        const study::PointInputs inputs = runner.inputs_of(point);
        files.protect(runner.known_files());
        const std::optional<study::Measurement> measurement = runner.run(point);
        if (!measurement) {
            print_table(settings, results);
            console::print(results_file ? "Interrupted. The same command goes on from here.\n"
                                        : "Interrupted.\n");
            return flags::status_interrupted;
        }
        results.measurements[point] = *measurement;
        if (results_file) {
            results_file->append(point, *measurement, inputs);
        }
        sim::report::Terminal progress(false);
        progress.write(fmt::format("[{}/{}] {}: {}", point + 1, results.points(), results.label(point),
                                   outcome_text(*measurement)));
        fmt::print(stderr, "{}\n", progress.text());
    }
    const int status = conclude(settings, results, files);
    if (results_path != settings.results_path) {
        std::filesystem::remove(results_path);
    }
    return status;
}

int merge_verifications(std::span<const std::string> paths) {
    const study::VerifiedShards joined = study::join_shards(paths);
    console::print(fmt::format("{}: {}\n", sim::report::printable(joined.kernel),
                               sim::report::counted(paths.size(), "shard")));
    console::print(sim::report::verification_text(joined.verification));
    return joined.verification.counterexample ? flags::status_errors_found : flags::status_clean;
}

int merge(const SweepSettings& settings) {
    const std::vector<std::string>& paths = settings.merged_paths;
    if (study::is_report_of_verify(paths.front())) {
        return merge_verifications(paths);
    }
    const study::SweepResults results = study::merge_results(paths);
    std::set<std::filesystem::path> inputs(paths.begin(), paths.end());
    for (const auto& [point, read] : results.inputs) {
        for (const auto& [path, digest] : read.files) {
            inputs.emplace(path);
        }
    }
    return conclude(settings, results, sweep_outputs(settings, results, {inputs.begin(), inputs.end()}));
}

flags::FlagGroup axis_flags(std::vector<study::Axis>& axes) {
    const auto named = [&axes](std::string flag, std::string help, study::Axis::Kind kind) {
        const auto read = [&axes, kind](const std::string& text) {
            const request::Assignment axis = request::parse_assignment(text);
            axes.push_back({axis.name, request::parse_list(axis.value), kind});
        };
        return flags::Flag{std::move(flag), "NAME=A,B", std::move(help), read, true};
    };
    const auto plain = [&axes](const std::string& name, std::string help, study::Axis::Kind kind) {
        const auto read = [&axes, name, kind](const std::string& text) {
            axes.push_back({name, request::parse_list(text), kind});
        };
        return flags::Flag{"--vary-" + name, "A,B", std::move(help), read};
    };
    return {"Axes (every combination is run; {NAME} in a launch flag follows an axis)",
            {named("--vary-define", "Values of a macro", study::Axis::Kind::define),
             named("--vary-arg", "Values of an argument", study::Axis::Kind::argument),
             plain("kernel", "Kernels of the file", study::Axis::Kind::kernel),
             plain("local", "Work-group sizes, as in 64,128 or 8x8,16x16", study::Axis::Kind::group_size),
             plain("device", "Devices", study::Axis::Kind::device),
             named("--vary-set", "Values of a field of the device", study::Axis::Kind::device_field)}};
}

flags::FlagGroup table_flags(SweepSettings& settings) {
    return {"Output",
            {flags::text_flag("--csv", "PATH", "The table with every figure", settings.csv_path),
             flags::text_flag("--plot", "PATH", "A plot, as SVG", settings.plot_path),
             request::any_output_flag(settings.accepts_any_output)}};
}

} // namespace

flags::Command sweep_command() {
    const auto settings = std::make_shared<SweepSettings>();
    request::Request& request = settings->request;
    const auto read_shard = [&shard = settings->shard](const std::string& text) {
        shard = request::parse_shard(text);
    };
    return {.name = "sweep",
            .summary = "Try many macros, group sizes and devices",
            .examples = R"(Examples:
  stagesim sweep matmul.cl --vary-define T=8,16,32 --global 256,256 \
      --local {T},{T} --arg n=256 --csv tiles.csv --plot tiles.svg
  parallel stagesim sweep launch.sim --vary-local 32,64,128,256 \
      --shard {}/2 --results part{}.jsonl ::: 1 2
  stagesim merge part1.jsonl part2.jsonl --csv sizes.csv)",
            .groups = {{"Options",
                        {file_flag(request),
                         kernel_flag(request),
                         device_flag(request),
                         flags::text_flag("--results", "PATH", "Keep each point there, and resume from it",
                                          settings->results_path),
                         {"--shard", "I/N", "Run only the Ith of N parts, from 1", read_shard}}},
                       axis_flags(settings->axes),
                       table_flags(*settings),
                       launch_flags(request),
                       compiler_flags(request),
                       simulation_flags(request),
                       verdict_flags(request),
                       limit_flags(request)},
            .run = [settings] {
                return sweep(*settings);
            }};
}

flags::Command merge_command() {
    const auto settings = std::make_shared<SweepSettings>();
    return {.name = "merge",
            .summary = "Join the shards of a sweep or of verify",
            .examples = "Examples:\n  stagesim merge part*.jsonl --csv sizes.csv --plot sizes.svg",
            .groups = {{"Options",
                        {required(flags::list_flag("FILE", "", "The shards' --results, or verify's --json",
                                                   settings->merged_paths))}},
                       table_flags(*settings)},
            .run = [settings] {
                return merge(*settings);
            }};
}

} // namespace stagesim::tools::cli
