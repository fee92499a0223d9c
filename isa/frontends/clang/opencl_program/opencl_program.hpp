#pragma once

#include "isa/frontends/clang/compiler/compiler.hpp"

#include <map>

// What an OpenCL platform asks of its compiler, beyond importing a file: several sources, headers that are
// not files, and the kernels' declarations.
namespace stagesim::isa::opencl_program {

struct Source {
    /// For messages.
    std::string path;
    /// It must have the text. Without a standard, that is OpenCL C 1.2, or 3.0 if it compiles only so.
    ImportOptions options;
    /// For Clang's driver.
    std::vector<std::string> flags;
    /// Texts by their names.
    std::map<std::string, std::string> headers;
};

/// As `clGetKernelArgInfo` describes it.
struct DeclaredParameter {
    std::string name;
    std::string type;
    std::string qualifiers;
    std::string access;
    unsigned address_space = 0;
};

struct DeclaredKernel {
    std::string name;
    std::vector<DeclaredParameter> parameters;
    std::string attributes;
};

/// Compiles one or more sources and links them. Throws an Error with the messages if that fails.
compiler::Compilation compile_and_link(const std::vector<Source>& sources);

/// Throws an Error if the code uses a function or a variable that it only declares.
void require_definitions(const compiler::Compilation& compilation);

std::vector<DeclaredKernel> declared_kernels(const compiler::Compilation& compilation);

/// The size of the variables in the global address space.
std::uint64_t variable_bytes(const compiler::Compilation& compilation);

/// Throws an Error with the file and line of whatever is not supported.
Kernel translate_kernel(const compiler::Compilation& compilation, const std::string& name,
                        std::uint64_t max_program_size);

} // namespace stagesim::isa::opencl_program
