#include "tools/runtime/server/modules.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <fmt/format.h>

namespace stagesim::tools::server {

protocol::Loaded Modules::build(const protocol::BuildProgram& request) {
    const ImportOptions options{
        .defines = request.defines,
        .include_directories = {request.include_directories.begin(), request.include_directories.end()},
        .standard = request.standard,
        .text = request.source,
        .max_program_size = options_.limits.program_instructions};
    protocol::Loaded loaded{++modules_};
    try {
        const Module module = import_module(fmt::format("program_{}.cl", modules_), options);
        for (const std::string& name : module.kernel_names()) {
            loaded.kernels.push_back(add(name, [&] { return module.kernel(name); }));
        }
    } catch (const Error& problem) {
        return {.log = problem.what()};
    }
    return loaded;
}

} // namespace stagesim::tools::server
