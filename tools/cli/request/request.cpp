#include "tools/cli/request/request.hpp"

#include "sim/inputs/launch_sizes.hpp"
#include "sim/inputs/text.hpp"
#include "sim/session/prepared_kernel.hpp"
#include "tools/cli/request/values.hpp"
#include "tools/support/dsl_files/record_file.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::tools::request {
namespace {

std::string kernel_names(const std::vector<LoadedKernel>& kernels) {
    std::vector<std::string_view> names(kernels.size());
    std::ranges::transform(kernels, names.begin(),
                           [](const LoadedKernel& loaded) { return std::string_view(loaded.kernel.name()); });
    return fmt::format("{}", fmt::join(names, ", "));
}

std::vector<LoadedKernel> load_recorded(const Request& request) {
    const auto& folders = request.include_directories;
    const dsl_files::RecordOptions options{.defines = request.defines,
                                           .include_directories = {folders.begin(), folders.end()},
                                           .limits = request.options.limits};
    const Module recorded = dsl_files::record_file(request.file, options);
    std::vector<LoadedKernel> kernels;
    for (const Kernel& kernel :
         request.kernel.empty() ? recorded.kernels() : std::vector{recorded.kernel(request.kernel)}) {
        kernels.push_back({kernel});
    }
    return kernels;
}

Kernel load_imported(const Request& request, const std::filesystem::path& source, const std::string& kernel) {
    const auto& folders = request.include_directories;
    return import_kernel(source, {.kernel = kernel,
                                  .defines = request.defines,
                                  .include_directories = {folders.begin(), folders.end()},
                                  .standard = request.standard,
                                  .max_program_size = request.options.limits.program_instructions,
                                  .compute_capability = cuda_target(request)});
}

} // namespace

unsigned cuda_target(const Request& request) {
    const unsigned usual = ImportOptions{}.compute_capability;
    const std::string extension = sim::inputs::extension_of(request.file);
    if (extension == ".cpp" || extension == ".cl") {
        return usual;
    }
    return sim::session::cuda_target(request.options).value_or(usual);
}

std::vector<LoadedKernel> load_kernels(const Request& request) {
    const std::string extension = sim::inputs::extension_of(request.file);
    sim::inputs::open_file(request.file);
    if (extension == ".cpp") {
        return load_recorded(request);
    }
    if (extension == ".cl" || extension == ".cu" || extension == ".cuh" || extension == ".ptx") {
        return {{load_imported(request, request.file, request.kernel)}};
    }
    if (extension == ".sim") {
        sim::inputs::LaunchFile file = sim::inputs::read_launch_file(request.file);
        Kernel kernel =
            load_imported(request, file.source, request.kernel.empty() ? file.kernel : request.kernel);
        return {{std::move(kernel), std::move(file)}};
    }
    throw Error(
        fmt::format("cannot tell the language of {}: its name must end in .cpp (the DSL), .cl (OpenCL C), "
                    ".cu (CUDA), .ptx or .sim (a launch file)",
                    request.file));
}

LoadedKernel load_kernel(const Request& request) {
    std::vector<LoadedKernel> kernels = load_kernels(request);
    if (kernels.size() > 1) {
        throw Error(fmt::format("{} has several kernels: choose one of {} with --kernel", request.file,
                                kernel_names(kernels)));
    }
    return std::move(kernels.front());
}

Launch choose_launch(const Request& request, const LoadedKernel& loaded) {
    const isa::Program& program = loaded.kernel.program();
    return sim::inputs::choose_launch(
        request.sizes, program, loaded.launch_file ? loaded.launch_file->launch : program.default_launch);
}

sim::inputs::Inputs make_inputs(const Request& request, const LoadedKernel& loaded, const Launch& launch) {
    Arguments arguments;
    for (const std::string& text : request.arguments) {
        auto [name, value] = parse_assignment(text);
        arguments.insert_or_assign(name, std::move(value));
    }
    const isa::Program& program = loaded.kernel.program();
    const bool has_dynamic_size = !request.sizes.shared.empty() || program.default_launch;
    return {program,
            launch,
            arguments,
            request.options.limits,
            loaded.launch_file ? &*loaded.launch_file : nullptr,
            nullptr,
            has_dynamic_size ? sim::inputs::DynamicSize::given : sim::inputs::DynamicSize::left_out};
}

} // namespace stagesim::tools::request
