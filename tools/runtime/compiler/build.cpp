#include "tools/runtime/compiler/build.hpp"

#include "isa/serialization/serialization.hpp"
#include "tools/runtime/compiler/host_compiler.hpp"
#include "tools/runtime/protocol/module_image.hpp"
#include "tools/support/dsl_files/cache.hpp"
#include "tools/support/installation/installation.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>

#include <fstream>
#include <set>

namespace stagesim::tools::program_compiler {
namespace {

namespace fs = std::filesystem;

/// Lets the headers tell a build that will run from one that is only checked.
constexpr const char* program_macro = "__STAGESIM_PROGRAM__";

DeviceCode compile_device_code(const fs::path& source, const BuildOptions& options) {
    ImportOptions import{.defines = options.defines,
                         .include_directories = options.include_directories,
                         .compute_capability = options.compute_capability};
    fs::path name = source;
    if (source.extension() != ".cu") {
        // The importer tells the language by the name.
        name += ".cu";
        import.text = fmt::format("#include \"{}\"\n", source.filename().string());
    }
    const Module module = import_module(name, import);
    std::vector<protocol::EmbeddedKernel> kernels;
    std::set<fs::path> inputs;
    for (const std::string& symbol : module.kernel_symbols()) {
        protocol::EmbeddedKernel& embedded = kernels.emplace_back(protocol::EmbeddedKernel{symbol});
        try {
            const Kernel kernel = module.kernel(symbol);
            embedded.program = isa::serialization::serialize({&kernel.program(), 1});
            for (const isa::SourceFile& file : kernel.program().files) {
                inputs.insert(file.path == name ? source : fs::path(file.path));
            }
        } catch (const Error& problem) {
            embedded.problem = problem.what();
        }
    }
    std::string image;
    nlohmann::json::to_msgpack(kernels, image);
    const std::uint64_t length = image.size();
    image.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
    return {std::move(image), {inputs.begin(), inputs.end()}};
}

/// What an object depends on, beside the contents of files.
std::vector<std::string> cache_key(const fs::path& source, const BuildOptions& options) {
    const fs::path self = installation::this_program();
    std::vector<std::string> key = host_command(source, options);
    key.push_back(fmt::format("{} {} {}", self.string(), fs::last_write_time(self).time_since_epoch().count(),
                              options.compute_capability));
    return key;
}

} // namespace

bool is_source(const fs::path& path) {
    return std::set<fs::path>{".cu", ".cpp", ".cc", ".cxx", ".C", ".c"}.contains(path.extension());
}

std::vector<fs::path> compile_object(const fs::path& source, const fs::path& object,
                                     const BuildOptions& given) {
    if (!fs::is_regular_file(source)) {
        throw Error(fmt::format("there is no file {}", source.string()));
    }
    BuildOptions options = given;
    options.defines.emplace_back(program_macro);
    const dsl_files::CompileCache cache(cache_key(source, options));
    if (const std::optional<dsl_files::Compiled> cached = cache.find()) {
        std::ofstream file(object, std::ios::binary);
        if (!(file << std::ifstream(cached->executable, std::ios::binary).rdbuf() << std::flush)) {
            throw Error(fmt::format("cannot write {}", object.string()));
        }
        return cached->inputs;
    }
    std::shared_future<DeviceCode> device;
    if (is_cuda(source, options)) {
        device = std::async(std::launch::async, compile_device_code, source, options);
    }
    std::set<fs::path> inputs = compile_host_code(source, object, options, device);
    if (device.valid()) {
        inputs.insert(device.get().inputs.begin(), device.get().inputs.end());
    }
    const dsl_files::Compiled compiled{object, {inputs.begin(), inputs.end()}};
    cache.store(compiled);
    return compiled.inputs;
}

std::vector<fs::path> build_program(const std::vector<fs::path>& inputs, const fs::path& program,
                                    const BuildOptions& options) {
    const process::TemporaryDirectory objects;
    std::vector<fs::path> read = inputs;
    const char* const chosen = std::getenv("CXX");
    const bool is_usable =
        chosen != nullptr && *chosen != '\0' && !std::string_view(chosen).ends_with("nvcc");
    std::vector<std::string> command{is_usable ? chosen : installation::default_compiler().string(), "-o",
                                     program};
    for (const fs::path& input : inputs) {
        if (!is_source(input)) {
            command.push_back(input);
            continue;
        }
        command.push_back(objects.path() / fmt::format("{}_{}.o", command.size(), input.stem().string()));
        std::ranges::copy(compile_object(input, command.back(), options), std::back_inserter(read));
    }
    const fs::path runtime = installation::runtime_library(installation::cuda_runtime);
    command.insert(command.end(), options.link_flags.begin(), options.link_flags.end());
    command.insert(command.end(),
                   {runtime, "-Xlinker", "-rpath", "-Xlinker", runtime.parent_path(), "-pthread"});
    if (const process::ProcessResult linker = process::run_process(command); !linker.succeeded()) {
        throw Error("the program does not link: give all its source files and libraries\n" +
                    dsl_files::excerpt(linker.errors));
    }
    return read;
}

} // namespace stagesim::tools::program_compiler
