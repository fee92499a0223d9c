#include "isa/export/export.hpp"
#include "sim/inputs/text.hpp"
#include "tools/cli/request/input_paths.hpp"
#include "tools/cli/request/request_flags.hpp"
#include "tools/cli/request/values.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/support/console/output_files.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <fstream>

namespace stagesim::tools::cli {
namespace {

struct ExportSettings {
    request::Request request;
    isa::exporting::Language language = isa::exporting::Language::opencl;
    bool wants_host_program = false;
    std::string output = "-";
};

isa::exporting::Language parse_language(std::string_view name) {
    if (name != "opencl" && name != "cuda") {
        throw Error(fmt::format("{} is neither opencl nor cuda", sim::inputs::in_quotes(name)));
    }
    return name == "cuda" ? isa::exporting::Language::cuda : isa::exporting::Language::opencl;
}

std::string host_program(const ExportSettings& settings, const request::LoadedKernel& loaded) {
    const isa::Program& program = loaded.kernel.program();
    const std::vector<isa::Parameter> slots = sim::inputs::argument_slots(program);
    std::vector<std::string> arguments(slots.size());
    for (const std::string& text : settings.request.arguments) {
        const request::Assignment argument = request::parse_assignment(text);
        arguments[sim::inputs::slot_position(program, slots, argument.name)] = argument.value;
    }
    return isa::exporting::export_host_program(program, settings.language,
                                               choose_launch(settings.request, loaded), arguments);
}

bool is_earlier_export(const std::filesystem::path& path) {
    // A host program has two lines of its own before the kernel's first.
    constexpr unsigned heading_lines = 3;
    std::ifstream file;
    if (std::error_code absent; is_regular_file(path, absent)) {
        file.open(path);
    }
    std::string line;
    for (unsigned number = 0; number < heading_lines && std::getline(file, line); ++number) {
        if (line.starts_with("// Exported by stagesim.")) {
            return true;
        }
    }
    return false;
}

int export_source(const ExportSettings& settings) {
    const request::LoadedKernel loaded = load_kernel(settings.request);
    console::OutputFiles files(input_paths(settings.request, loaded));
    if (is_earlier_export(settings.output)) {
        files.allow_source(settings.output);
    }
    files.add_text(settings.output, [&] {
        return settings.wants_host_program
                   ? host_program(settings, loaded)
                   : isa::exporting::export_kernel(loaded.kernel.program(), settings.language);
    });
    files.commit();
    return flags::status_clean;
}

} // namespace

flags::Command export_command() {
    const auto settings = std::make_shared<ExportSettings>();
    request::Request& request = settings->request;
    const auto read_language = [settings](const std::string& name) {
        settings->language = parse_language(name);
    };
    return {
        .name = "export",
        .summary = "Write a DSL kernel as OpenCL C or CUDA",
        .examples = R"(Examples:
  stagesim export examples/wait_ack.cpp --kernel batched --to opencl
  stagesim export reduce.cpp --to cuda --host --output reduce.cu)",
        .groups = {{"Options",
                    {file_flag(request), kernel_flag(request),
                     flags::required({"--to", "opencl|cuda", "The language to write", read_language}),
                     flags::switch_flag("--host", "Add a program that runs the launch on a card",
                                        settings->wants_host_program),
                     flags::text_flag("-o,--output", "PATH", "Default: standard output", settings->output)}},
                   launch_flags(request),
                   compiler_flags(request)},
        .run = [settings] {
            return export_source(*settings);
        }};
}

} // namespace stagesim::tools::cli
