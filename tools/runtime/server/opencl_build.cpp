#include "isa/frontends/clang/opencl_program/opencl_program.hpp"
#include "tools/runtime/server/modules.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::tools::server {
namespace {

namespace opencl_program = isa::opencl_program;

/// The sources have no names, so reports call them by the number of the build.
std::vector<opencl_program::Source> sources_of(const protocol::BuildProgram& request, std::uint64_t number) {
    std::vector<opencl_program::Source> sources;
    for (const protocol::SourceUnit& unit : request.units) {
        const std::string part = request.units.size() == 1 ? "" : fmt::format("_part_{}", sources.size() + 1);
        const ImportOptions options{
            .defines = unit.defines,
            .include_directories = {unit.include_directories.begin(), unit.include_directories.end()},
            .standard = unit.standard,
            .text = unit.source};
        sources.push_back({fmt::format("program_{}{}.cl", number, part), options, unit.flags, unit.headers});
    }
    return sources;
}

protocol::KernelDeclaration declaration_of(const opencl_program::DeclaredKernel& kernel) {
    protocol::KernelDeclaration declaration{.attributes = kernel.attributes};
    for (const auto& [name, type, qualifiers, access, address_space] : kernel.parameters) {
        declaration.parameters.push_back({name, type, qualifiers, access, address_space});
    }
    return declaration;
}

} // namespace

protocol::Built Modules::build(const protocol::BuildProgram& request) {
    protocol::Built built{.loaded = {++modules_}};
    try {
        const isa::compiler::Compilation whole =
            opencl_program::compile_and_link(sources_of(request, modules_));
        if (!request.is_executable) {
            return built;
        }
        opencl_program::require_definitions(whole);
        built.variable_bytes = opencl_program::variable_bytes(whole);
        for (const opencl_program::DeclaredKernel& kernel : opencl_program::declared_kernels(whole)) {
            built.declarations.push_back(declaration_of(kernel));
            built.loaded.kernels.push_back(add(kernel.name, [&] {
                return opencl_program::translate_kernel(whole, kernel.name,
                                                        options_.limits.program_instructions);
            }));
        }
    } catch (const Error& problem) {
        return {.loaded = {.log = problem.what()}};
    }
    return built;
}

} // namespace stagesim::tools::server
