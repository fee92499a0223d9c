#include "isa/frontends/clang/compiled_file.hpp"

#include "isa/frontends/clang/cuda/cuda.hpp"
#include "isa/frontends/clang/opencl/opencl.hpp"
#include "isa/frontends/clang/translation/translation.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <cctype>
#include <fmt/format.h>

namespace stagesim::isa::importer {
namespace {

const language::Language& language_of(const std::filesystem::path& path) {
    std::string extension = path.extension();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    if (extension == ".cl") {
        return opencl::opencl_language();
    }
    if (extension == ".cu" || extension == ".cuh") {
        return cuda::cuda_language();
    }
    throw Error(fmt::format("the language of {} is unknown: OpenCL C files end in .cl, and CUDA files in .cu",
                            path.string()));
}

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

/// Namespaces and template arguments may be left out.
bool is_short_for(const std::string& wanted, const translation::KernelSymbol& kernel) {
    const std::string name = "::" + without_spaces(kernel.name);
    const std::string suffix = "::" + without_spaces(wanted);
    return wanted.empty() || name.ends_with(suffix) || name.substr(0, name.find('<')).ends_with(suffix);
}

/// Overloads share a name, so they are listed by their symbols.
std::string list_of(const std::vector<translation::KernelSymbol>& kernels) {
    std::string list;
    for (const translation::KernelSymbol& kernel : kernels) {
        const bool is_overloaded =
            std::ranges::count(kernels, kernel.name, &translation::KernelSymbol::name) > 1;
        list += fmt::format("\n  {}", is_overloaded ? kernel.symbol : kernel.name);
    }
    return list;
}

translation::KernelSymbol find_kernel(const compiler::Compilation& compilation, const std::string& wanted) {
    const std::string& path = compilation.files.front().path;
    const std::vector<translation::KernelSymbol> kernels = translation::kernel_symbols(compilation);
    const std::string symbol = translation::chosen_kernel_symbol(compilation).value_or(wanted);
    std::vector<translation::KernelSymbol> matches;
    std::ranges::copy_if(kernels, std::back_inserter(matches), [&](const translation::KernelSymbol& kernel) {
        return kernel.symbol == symbol || kernel.name == wanted;
    });
    if (matches.empty()) {
        std::ranges::copy_if(
            kernels, std::back_inserter(matches),
            [&](const translation::KernelSymbol& kernel) { return is_short_for(wanted, kernel); });
    }
    if (matches.size() == 1) {
        return matches.front();
    }
    if (kernels.empty()) {
        throw Error(
            fmt::format("{} has no kernel. Mark one with __kernel or __global__; for a template, give its "
                        "arguments, as in --kernel 'reduce<float, 256>'",
                        path));
    }
    if (matches.empty()) {
        throw Error(fmt::format("{} has no kernel named {}. Choose one of these with --kernel:{}", path,
                                wanted, list_of(kernels)));
    }
    throw Error(fmt::format("{} has several kernels. Choose one with --kernel:{}", path, list_of(matches)));
}

} // namespace

CompiledFile::CompiledFile(const std::filesystem::path& path, const ImportOptions& options)
    : language_(language_of(path)), max_program_size_(options.max_program_size) {
    compiler::run_on_large_stack(
        [&] { compilation_ = compiler::compile(path, options, language_.dialect(options)); });
}

Kernel CompiledFile::import(const std::string& kernel) {
    const translation::KernelSymbol found = find_kernel(compilation_, kernel);
    Program program;
    compiler::run_on_large_stack(
        [&] { program = translation::translate(compilation_, found.symbol, language_, max_program_size_); });
    program.name = found.name;
    return Kernel(std::move(program));
}

} // namespace stagesim::isa::importer

stagesim::Kernel stagesim::import_kernel(const std::filesystem::path& path, const ImportOptions& options) {
    return isa::importer::CompiledFile(path, options).import(options.kernel);
}
