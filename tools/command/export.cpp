#include "isa/export/export.hpp"
#include "sim/inputs/text.hpp"
#include "tools/command/subcommands.hpp"
#include "tools/console/output_files.hpp"
#include "tools/request/request_flags.hpp"
#include "tools/request/values.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools {
namespace {

struct ExportSettings {
    Request request;
    isa::Language language = isa::Language::opencl;
    bool wants_host_program = false;
    std::string output = "-";
};

isa::Language parse_language(std::string_view name) {
    if (name != "opencl" && name != "cuda") {
        throw Error(fmt::format("{} is neither opencl nor cuda", sim::in_quotes(name)));
    }
    return name == "cuda" ? isa::Language::cuda : isa::Language::opencl;
}

std::string host_program(const ExportSettings& settings, const LoadedKernel& loaded) {
    const isa::Program& program = loaded.kernel.program();
    std::vector<std::string> arguments(program.parameters.size());
    for (const std::string& text : settings.request.arguments) {
        const Assignment argument = parse_assignment(text);
        arguments[sim::parameter_position(program, argument.name)] = argument.value;
    }
    return isa::export_host_program(program, settings.language, choose_launch(settings.request, loaded),
                                    arguments);
}

int export_source(const ExportSettings& settings) {
    const LoadedKernel loaded = load_kernel(settings.request);
    OutputFiles files(source_paths(loaded));
    files.add_text(settings.output, [&] {
        return settings.wants_host_program ? host_program(settings, loaded)
                                           : isa::export_kernel(loaded.kernel.program(), settings.language);
    });
    files.commit();
    return status_clean;
}

} // namespace

Command export_command() {
    const auto settings = std::make_shared<ExportSettings>();
    Request& request = settings->request;
    const auto read_language = [settings](const std::string& name) {
        settings->language = parse_language(name);
    };
    return {.name = "export",
            .summary = "Write a DSL kernel as OpenCL C or CUDA",
            .examples = R"(Examples:
  stagesim export examples/wait_ack.cpp --kernel batched --to opencl
  stagesim export reduce.cpp --to cuda --host --output reduce.cu)",
            .groups = {{"Options",
                        {file_flag(request), kernel_flag(request),
                         required({"--to", "opencl|cuda", "The language to write", read_language}),
                         switch_flag("--host", "Add a program that runs the launch on a card",
                                     settings->wants_host_program),
                         text_flag("-o,--output", "PATH", "Default: standard output", settings->output)}},
                       launch_flags(request),
                       compiler_flags(request)},
            .run = [settings] {
                return export_source(*settings);
            }};
}

} // namespace stagesim::tools
