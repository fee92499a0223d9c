#include "isa/frontends/ptx/file/import.hpp"
#include "isa/frontends/clang/cuda/cuda.hpp"
#include "isa/frontends/clang/opencl/opencl.hpp"
#include "isa/frontends/clang/translation/translation.hpp"
#include "isa/program/compute_capability.hpp"
#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>
#include <stagesim/import.hpp>

#include <algorithm>
#include <cctype>
#include <fmt/format.h>
#include <map>
#include <mutex>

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
    throw Error(fmt::format(
        "the language of {} is unknown: OpenCL C files end in .cl, CUDA files in .cu, and PTX files in .ptx",
        path.string()));
}

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

/// Whether `wanted` names the kernel. Namespaces and template arguments may be left out.
bool is_short_for(const std::string& wanted, const translation::KernelSymbol& kernel) {
    if (!kernel.errors.empty()) {
        return wanted.empty() || ("::" + wanted.substr(0, wanted.find('<'))).ends_with("::" + kernel.name);
    }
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

/// A kernel that seems to be absent may be among the code with errors, or be instantiated there.
std::string errors_in(const compiler::Compilation& compilation) {
    if (compilation.omitted.empty()) {
        return {};
    }
    const auto device_code =
        std::ranges::find(compilation.omitted, true, &compiler::OmittedCode::runs_on_device);
    return "\nA part of the file does not compile:\n" +
           (device_code == compilation.omitted.end() ? compilation.omitted.front() : *device_code).errors;
}

translation::KernelSymbol find_kernel(const compiler::Compilation& compilation,
                                      const std::vector<translation::KernelSymbol>& kernels,
                                      const std::string& wanted, const std::string& symbol) {
    const std::string& path = compilation.files.front().path;
    std::vector<translation::KernelSymbol> matches;
    std::ranges::copy_if(kernels, std::back_inserter(matches), [&](const translation::KernelSymbol& kernel) {
        return kernel.symbol == symbol || kernel.name == wanted;
    });
    if (matches.empty()) {
        std::ranges::copy_if(
            kernels, std::back_inserter(matches),
            [&](const translation::KernelSymbol& kernel) { return is_short_for(wanted, kernel); });
    }
    if (matches.size() == 1 && !matches.front().errors.empty()) {
        throw Error(fmt::format("{} does not compile:\n{}", path, matches.front().errors));
    }
    if (matches.size() == 1) {
        return matches.front();
    }
    if (kernels.empty()) {
        throw Error(
            fmt::format("{} has no kernel. Mark one with __kernel or __global__; for a template, give its "
                        "arguments, as in {} 'reduce<float, 256>'{}",
                        path, name_of(Setting::kernel), errors_in(compilation)));
    }
    if (matches.empty()) {
        throw Error(fmt::format("{} has no kernel named {}. Choose one of these with {}:{}{}", path, wanted,
                                name_of(Setting::kernel), list_of(kernels), errors_in(compilation)));
    }
    throw Error(fmt::format("{} has several kernels. Choose one with {}:{}", path, name_of(Setting::kernel),
                            list_of(matches)));
}

/// A file's other builds, each made when it is first needed.
class OtherBuilds {
public:
    OtherBuilds(std::filesystem::path path, ImportOptions options)
        : path_(std::move(path)), options_(std::move(options)) {}

    Module module_for(unsigned compute_capability) {
        const std::scoped_lock lock(compiling_);
        if (!modules_.contains(compute_capability)) {
            ImportOptions options = options_;
            options.compute_capability = compute_capability;
            modules_.emplace(compute_capability, import_module(path_, options));
        }
        return modules_.at(compute_capability);
    }

    Module showing_variables() const;

private:
    const std::filesystem::path path_;
    const ImportOptions options_;
    std::mutex compiling_;
    std::map<unsigned, Module> modules_;
};

class FileOrigin final : public detail::KernelOrigin {
public:
    FileOrigin(std::shared_ptr<OtherBuilds> builds, std::string name)
        : builds_(std::move(builds)), name_(std::move(name)) {}

    Kernel compile(unsigned compute_capability) const override {
        return builds_->module_for(compute_capability).kernel(name_);
    }

    Kernel compile_showing_variables() const override { return builds_->showing_variables().kernel(name_); }

private:
    std::shared_ptr<OtherBuilds> builds_;
    std::string name_;
};

class CompiledFile final : public detail::KernelSource {
public:
    CompiledFile(const std::filesystem::path& path, ImportOptions options, translation::Variables variables)
        : language_(language_of(path)), max_program_size_(options.max_program_size), variables_(variables) {
        if (language_.rules() == Rules::cuda) {
            compile_cuda(path, options);
        } else {
            compile(path, options);
        }
        symbols_ = translation::kernel_symbols(compilation_);
        chosen_ = translation::chosen_kernel_symbol(compilation_);
        chosen_name_ = options.kernel;
        options.text = options.text.value_or(compilation_.files.front().text);
        other_builds_ = std::make_shared<OtherBuilds>(path, std::move(options));
    }

    std::vector<std::string> kernel_names() override {
        std::vector<std::string> names(symbols_.size());
        std::ranges::transform(symbols_, names.begin(), &translation::KernelSymbol::name);
        return names;
    }

    std::vector<std::string> kernel_symbols() override {
        std::vector<std::string> symbols(symbols_.size());
        std::ranges::transform(symbols_, symbols.begin(), &translation::KernelSymbol::symbol);
        return symbols;
    }

    Kernel kernel(const std::string& name) override {
        const std::string symbol = name == chosen_name_ ? chosen_.value_or(name) : name;
        const translation::KernelSymbol found = find_kernel(compilation_, symbols_, name, symbol);
        const std::scoped_lock lock(translating_);
        if (!translated_.contains(found.symbol)) {
            Program program;
            compiler::run_on_large_stack([&] {
                program = translation::translate(compilation_, found.symbol, language_, max_program_size_,
                                                 variables_);
            });
            program.name = found.name;
            program.compute_capability = compute_capability_;
            // The symbol may depend on the compute capability, so the kernel is found as it was asked for.
            const auto origin = std::make_shared<FileOrigin>(other_builds_, name);
            translated_.emplace(found.symbol, Kernel(std::move(program), origin));
        }
        return translated_.at(found.symbol);
    }

private:
    void compile(const std::filesystem::path& path, const ImportOptions& options) {
        compiler::run_on_large_stack(
            [&] { compilation_ = compiler::compile(path, options, language_.dialect(options)); });
    }

    bool compiles_for_device(const std::filesystem::path& path, const ImportOptions& options) {
        try {
            compile(path, options);
            return std::ranges::none_of(compilation_.omitted, &compiler::OmittedCode::runs_on_device);
        } catch (const Error&) {
            return false;
        }
    }

    void compile_cuda(const std::filesystem::path& path, ImportOptions& options) {
        if (options.compute_capability == 0 || options.compute_capability > capability::hopper) {
            throw Error(fmt::format("CUDA cannot be compiled for the compute capability {}: give ten times "
                                    "the card's version, up to {}",
                                    options.compute_capability, capability::hopper));
        }
        if (options.compute_capability >= capability::volta) {
            compile(path, options);
        } else if (!compiles_for_device(path, options)) {
            // A file's own code for such old cards may clash with the headers, which declare later functions.
            options.compute_capability = capability::hopper;
            compile(path, options);
        }
        compute_capability_ = options.compute_capability;
    }

    const language::Language& language_;
    std::uint64_t max_program_size_;
    translation::Variables variables_;
    compiler::Compilation compilation_;
    /// 0 unless the file is CUDA.
    unsigned compute_capability_ = 0;
    std::shared_ptr<OtherBuilds> other_builds_;
    std::vector<translation::KernelSymbol> symbols_;
    /// The template instance that the options named: the user's spelling, and Clang's symbol for it.
    std::string chosen_name_;
    std::optional<std::string> chosen_;
    /// Translation changes LLVM's module, which copies of a Module share.
    std::mutex translating_;
    std::map<std::string, Kernel> translated_;
};

Module OtherBuilds::showing_variables() const {
    return Module(std::make_shared<CompiledFile>(path_, options_, translation::Variables::shown));
}

} // namespace
} // namespace stagesim::isa::importer

stagesim::Module stagesim::import_module(const std::filesystem::path& path, const ImportOptions& options) {
    if (isa::ptx::is_ptx_file(path)) {
        return isa::ptx::import_file(path, options);
    }
    return Module(
        std::make_shared<isa::importer::CompiledFile>(path, options, isa::translation::Variables::hidden));
}
