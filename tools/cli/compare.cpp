#include "sim/timing/devices/device.hpp"
#include "tools/cli/request/input_paths.hpp"
#include "tools/cli/request/request_flags.hpp"
#include "tools/cli/request/values.hpp"
#include "tools/cli/study/comparison.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/support/console/console.hpp"
#include "tools/support/console/output_files.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::cli {
namespace {

struct CompareSettings {
    request::Request request;
    std::vector<std::string> files;
    std::vector<std::string> kernels;
    std::vector<std::string> devices;
    std::string json_path;
    bool accepts_any_output = false;
};

struct Contender {
    request::Request request;
    request::LoadedKernel loaded;
};

std::vector<std::string> or_one_default(const std::vector<std::string>& names) {
    return names.empty() ? std::vector<std::string>(1) : names;
}

/// Every kernel of every file on every device.
std::vector<Contender> load_contenders(const CompareSettings& settings) {
    std::vector<Contender> contenders;
    request::Request request = settings.request;
    const std::vector<std::string> devices = or_one_default(settings.devices);
    for (const std::string& file : settings.files) {
        for (const std::string& kernel : or_one_default(settings.kernels)) {
            request.file = file;
            request.kernel = kernel;
            request.options.device = devices.front();
            for (const request::LoadedKernel& loaded : load_kernels(request)) {
                for (const std::string& device : devices) {
                    request.options.device = device.empty() ? loaded.kernel.program().default_device : device;
                    const Kernel compiled = loaded.kernel.compiled_for(cuda_target(request));
                    contenders.push_back({request, {compiled, loaded.launch_file}});
                }
            }
        }
    }
    if (contenders.size() < 2) {
        throw Error(
            "there is only one kernel to compare: name more files, or give --kernel A,B or --device A,B");
    }
    return contenders;
}

/// An argument goes to the kernels that have such a parameter. If none has, it stays, to be refused by name.
void share_out_arguments(std::vector<Contender>& contenders, const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments) {
        const std::string name = request::parse_assignment(argument).name;
        const auto takes_it = [&](const Contender& contender) {
            return sim::inputs::takes_argument(contender.loaded.kernel.program(), name);
        };
        const bool is_known = std::ranges::any_of(contenders, takes_it);
        for (Contender& contender : contenders) {
            if (is_known && !takes_it(contender)) {
                std::erase(contender.request.arguments, argument);
            }
        }
    }
}

int comparison_status(const std::vector<study::Variant>& variants) {
    const auto any_is = [&](study::Measurement::Status status) {
        return std::ranges::any_of(
            variants, [=](const study::Variant& variant) { return variant.measurement.status == status; });
    };
    if (any_is(study::Measurement::Status::has_errors)) {
        return flags::status_errors_found;
    }
    return any_is(study::Measurement::Status::cannot_run) ? flags::status_cannot_run : flags::status_clean;
}

int compare(const CompareSettings& settings) {
    std::vector<Contender> contenders = load_contenders(settings);
    share_out_arguments(contenders, settings.request.arguments);
    std::vector<study::Variant> variants;
    variants.reserve(contenders.size());
    for (const auto& [request, loaded] : contenders) {
        const std::string& device = request.options.device;
        variants.push_back({request.file, loaded.kernel.name(),
                            device.empty() ? std::string(sim::devices::default_device) : device});
        // A misspelt device is refused before any run.
        sim::devices::load_device(variants.back().device, request.options.device_changes);
    }
    console::OutputFiles files;
    for (const auto& [request, loaded] : contenders) {
        files.protect(input_paths(request, loaded));
    }
    files.add_text(settings.json_path, [&] { return comparison_json(variants); });

    const auto vote = [&] {
        if (!settings.accepts_any_output) {
            hold_vote(variants);
        }
    };
    for (std::size_t index = 0; index < variants.size(); ++index) {
        const auto& [request, loaded] = contenders[index];
        const std::optional<study::Measurement> measurement =
            study::measure(request, loaded, choose_launch(request, loaded), variants[index].kernel);
        if (!measurement) {
            variants.resize(index);
            vote();
            console::print(fmt::format("Interrupted after {} of {} runs.\n", index, contenders.size()));
            console::print(index > 1 ? comparison_text(variants, console::uses_colour()) : "");
            return flags::status_interrupted;
        }
        variants[index].measurement = *measurement;
    }
    vote();
    files.commit();
    if (!files.takes_standard_output()) {
        console::print(comparison_text(variants, console::uses_colour()));
    }
    return comparison_status(variants);
}

flags::Flag names_flag(std::string name, std::string help, std::vector<std::string>& names) {
    const auto read = [&names](const std::string& text) {
        std::ranges::move(request::parse_list(text), std::back_inserter(names));
    };
    return {std::move(name), "A,B,...", std::move(help), read, true};
}

} // namespace

flags::Command compare_command() {
    const auto settings = std::make_shared<CompareSettings>();
    request::Request& request = settings->request;
    return {.name = "compare",
            .summary = "Run kernels or devices side by side",
            .examples = R"(Examples:
  stagesim compare examples/wait_ack.cpp
  stagesim compare examples/wait_ack.cpp --kernel batched --device rv730,cypress
  stagesim compare plain.cu padded.cu --grid 32,32 --block 32,8 --arg n=1024)",
            .groups = {{"Options",
                        {required(flags::list_flag("FILE", "", "One or more kernel files", settings->files)),
                         names_flag("--kernel", "Default: every kernel of a DSL file", settings->kernels),
                         names_flag("--device", "Default: the kernel's own, else h100", settings->devices),
                         flags::text_flag("--json", "PATH", "The table as JSON", settings->json_path),
                         request::any_output_flag(settings->accepts_any_output)}},
                       launch_flags(request),
                       compiler_flags(request),
                       simulation_flags(request),
                       verdict_flags(request),
                       limit_flags(request)},
            .run = [settings] {
                return compare(*settings);
            }};
}

} // namespace stagesim::tools::cli
