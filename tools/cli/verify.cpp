#include "sim/inputs/launch_sizes.hpp"
#include "sim/inputs/text.hpp"
#include "tools/cli/report_files.hpp"
#include "tools/cli/request/command_line.hpp"
#include "tools/cli/request/input_paths.hpp"
#include "tools/cli/request/request_flags.hpp"
#include "tools/cli/request/values.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/support/console/console.hpp"

#include <stagesim/error.hpp>
#include <stagesim/verify.hpp>

#include <fmt/format.h>

#include <charconv>

namespace stagesim::tools::cli {
namespace {

struct VerifySettings {
    request::Request request;
    VerifyOptions verify;
    std::string against;
    std::filesystem::path data_folder;
    ReportFiles report_files;
    bool is_full = false;
};

/// "FILE" or "FILE:KERNEL", whose kernel's name may have colons of its own.
request::Request reference_request(const VerifySettings& settings) {
    request::Request reference = settings.request;
    const std::size_t colon = settings.against.find(':', settings.against.rfind('.'));
    reference.file = settings.against.substr(0, colon);
    reference.kernel = colon == std::string::npos ? "" : settings.against.substr(colon + 1);
    return reference;
}

/// The flags that the comparison needs again.
std::vector<std::string> reference_words(const VerifySettings& settings, const LaunchSizes& sizes) {
    std::vector<std::string> words{"--against", settings.against};
    for (const auto& [flag, text] : sim::inputs::size_flags) {
        if (!(sizes.*text).empty()) {
            words.insert(words.end(), {fmt::format("--against-{}", flag.substr(2)), sizes.*text});
        }
    }
    if (settings.verify.tolerance != VerifyOptions{}.tolerance) {
        words.insert(words.end(), {"--tolerance", fmt::format("{}", settings.verify.tolerance)});
    }
    return words;
}

std::string reproducing_command(const VerifySettings& settings, const Report& report) {
    const Counterexample& example = *report.verification->counterexample;
    request::Request request = settings.request;
    request.sizes = example.sizes;
    request.options.schedule = example.schedule;
    request.arguments.clear();
    for (auto [name, text] : example.arguments) {
        for (const auto& [file, bytes] : example.files) {
            if (const std::size_t place = text.find(file); place != std::string::npos) {
                text.replace(place, file.size(), (settings.data_folder / file).string());
            }
        }
        request.arguments.push_back(fmt::format("{}={}", name, text));
    }
    if (report.find("wrong-output") == nullptr) {
        return request::command_line("check", request);
    }
    return request::command_line("verify", request, reference_words(settings, example.reference_sizes));
}

Report watch_verification(const Kernel& kernel, const VerifySettings& settings, const VerifyOptions& range) {
    Arguments arguments;
    for (const std::string& text : settings.request.arguments) {
        auto [name, value] = request::parse_assignment(text);
        arguments.insert_or_assign(name, std::move(value));
    }
    const console::Watch watch(kernel.name());
    Options options = settings.report_files.completed(settings.request.options);
    options.monitor = &console::Watch::monitor();
    return stagesim::verify(kernel, arguments, range, options);
}

int verify_range(const VerifySettings& settings) {
    const request::LoadedKernel loaded = load_kernel(settings.request);
    if (loaded.launch_file) {
        throw Error("a launch file fixes every size and value: name the kernel's source, and give the ranges "
                    "as flags");
    }
    VerifyOptions range = settings.verify;
    range.sizes = settings.request.sizes;
    console::OutputFiles files(input_paths(settings.request, loaded));
    if (!settings.against.empty()) {
        const request::Request reference = reference_request(settings);
        const request::LoadedKernel loaded_reference = load_kernel(reference);
        files.protect(input_paths(reference, loaded_reference));
        range.reference = loaded_reference.kernel;
    } else if (range.reference_sizes != LaunchSizes{}) {
        throw Error("the sizes of a reference need --against FILE");
    }
    if (!settings.data_folder.empty() && !std::filesystem::is_directory(settings.data_folder)) {
        throw Error(fmt::format("--data-folder: there is no folder {}", settings.data_folder.string()));
    }
    Report report;
    settings.report_files.add_to(files, report);
    report = watch_verification(loaded.kernel, settings, range);
    report.variant = request::variant_of(settings.request);
    if (std::optional<Counterexample>& example = report.verification->counterexample) {
        example->command = reproducing_command(settings, report);
    }
    // The text comes first, so that a folder that cannot be written loses no finding.
    if (!files.takes_standard_output()) {
        console::print(to_text(report, {.uses_colour = console::uses_colour(), .is_full = settings.is_full}));
    }
    if (report.interrupted) {
        return flags::status_interrupted;
    }
    const Counterexample example = report.verification->counterexample.value_or(Counterexample{});
    for (const auto& file : example.files) {
        files.add_text(settings.data_folder / file.first, [&file] { return file.second; });
    }
    files.commit();
    return report.is_clean() ? flags::status_clean : flags::status_errors_found;
}

double parse_tolerance(std::string_view text) {
    double tolerance = -1;
    const char* const begin = text.data();
    const char* const end = begin + text.size();
    if (std::from_chars(begin, end, tolerance).ptr != end || !(tolerance >= 0)) {
        throw Error(
            fmt::format("{} is not a share of 0 or more: write it like 1e-3", sim::inputs::in_quotes(text)));
    }
    return tolerance;
}

flags::FlagGroup search_flags(VerifySettings& settings) {
    VerifyOptions& verify = settings.verify;
    LaunchSizes& sizes = verify.reference_sizes;
    return {
        "Verifying",
        {flags::text_flag("--against", "FILE[:KERNEL]", "Compare the outputs with this kernel's",
                          settings.against),
         flags::text_flag("--against-global", "X[,Y[,Z]]", "Its work-items, if they are others",
                          sizes.global),
         flags::text_flag("--against-local", "X[,Y[,Z]]", "Its work-group, if that is another", sizes.local),
         flags::text_flag("--against-grid", "X[,Y[,Z]]", "Its blocks, in CUDA's terms", sizes.grid),
         {"--tolerance", "SHARE", fmt::format("How far floats may differ from its ({})", verify.tolerance),
          [&verify](const std::string& text) {
              verify.tolerance = parse_tolerance(text);
          }},
         request::limit_flag("--max-work", "When to give up; 1G takes some seconds", verify.work_limit),
         {"--shard", "I/N", "Run only the Ith of N parts, from 1", [&verify](const std::string& text) {
              verify.shard = request::parse_shard(text);
          }}}};
}

} // namespace

flags::Command verify_command() {
    const auto settings = std::make_shared<VerifySettings>();
    request::Request& request = settings->request;
    flags::FlagGroup output{"Output",
                            {flags::switch_flag("--full", "List every finding", settings->is_full),
                             {"--data-folder", "FOLDER", "Where a counterexample's .npy files go (here)",
                              [&folder = settings->data_folder](const std::string& text) {
                                  folder = text;
                              }}}};
    settings->report_files.add_flags(output);
    return {.name = "verify",
            .summary = "Check a range of launches, for any contents",
            .examples = R"(A number or a size may be a range, LO..HI[:STEP], or a formula over the others.
A buffer may be any:N[:LO..HI], for any contents, and N may be a formula.

Examples:
  stagesim verify scan.cl --arg n=1..300 --global 'round_up(n,64)' --local 64 \
      --arg in=any:n --arg out=zeros:n --against plain.cl:scan
  stagesim verify sum.cu --grid 2 --block 32..256:32 --arg 'in=any:2*block')",
            .groups = {{"Options", {file_flag(request), kernel_flag(request), device_flag(request)}},
                       launch_flags(request),
                       search_flags(*settings),
                       std::move(output),
                       compiler_flags(request),
                       simulation_flags(request),
                       verdict_flags(request),
                       limit_flags(request)},
            .run = [settings] {
                return verify_range(*settings);
            }};
}

} // namespace stagesim::tools::cli
