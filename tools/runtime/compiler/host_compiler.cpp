#include "tools/runtime/compiler/host_compiler.hpp"

#include "isa/frontends/clang/compiler/compiler.hpp"
#include "isa/frontends/clang/compiler/driver.hpp"
#include "isa/frontends/clang/compiler/leniency.hpp"
#include "isa/frontends/clang/cuda/headers/headers.hpp"
#include "tools/runtime/compiler/machine_code.hpp"

#include <stagesim/error.hpp>

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <fmt/format.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace stagesim::tools::program_compiler {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view image_path = "/stagesim/kernels";

/// Serves the device's code as a file, once it is ready.
class WithDeviceCode final : public llvm::vfs::ProxyFileSystem {
public:
    explicit WithDeviceCode(std::shared_future<DeviceCode> device)
        : ProxyFileSystem(isa::compiler::file_system_with(isa::cuda::headers())), device_(std::move(device)) {
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
        if (path.str() != image_path) {
            return ProxyFileSystem::openFileForRead(path);
        }
        try {
            image_->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(device_.get().image));
        } catch (const std::exception&) {
            // No exception may pass through Clang. The caller gets this one from the future.
            return std::make_error_code(std::errc::no_such_file_or_directory);
        }
        return image_->openFileForRead(path);
    }

private:
    std::shared_future<DeviceCode> device_;
    llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> image_ =
        llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
};

class GenerateHostModule final : public clang::ASTFrontendAction {
public:
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> module;

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                          llvm::StringRef file) override {
        isa::compiler::accept_vendor_dialect(clang, [](const clang::Token& /*token*/) {});
        generator_ = clang::CreateLLVMCodeGen(clang.getDiagnostics(), file, &clang.getVirtualFileSystem(),
                                              clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(),
                                              clang.getCodeGenOpts(), context);
        return std::unique_ptr<clang::ASTConsumer>(generator_);
    }

    void EndSourceFileAction() override { module.reset(generator_->ReleaseModule()); }

    clang::CodeGenerator* generator_ = nullptr;
};

std::set<fs::path> users_files(const clang::SourceManager& sources) {
    std::set<fs::path> files;
    for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
        const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
        if (entry.isFile() && !clang::SrcMgr::isSystem(entry.getFile().getFileCharacteristic()) &&
            fs::is_regular_file(entry.getFile().getName().str())) {
            files.insert(entry.getFile().getName().str());
        }
    }
    return files;
}

/// Returns Clang's messages if the file does not compile.
std::optional<std::string> run_host_clang(const std::vector<std::string>& line, const fs::path& object,
                                          const std::shared_future<DeviceCode>& device,
                                          std::set<fs::path>& inputs) {
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    const auto diagnostic_options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
    diagnostic_options->IgnoreWarnings = true;
    clang::TextDiagnosticPrinter printer(stream, diagnostic_options.get());
    const auto files = llvm::makeIntrusiveRefCnt<WithDeviceCode>(device);
    clang::CompilerInstance clang;
    if (!isa::compiler::prepare_clang(clang, line, printer, files)) {
        return messages;
    }
    GenerateHostModule action;
    if (!clang.ExecuteAction(action) || action.module == nullptr) {
        return messages;
    }
    inputs = users_files(clang.getSourceManager());
    write_object(*action.module, object);
    return std::nullopt;
}

std::vector<std::string> language_flags(const fs::path& source, const BuildOptions& options) {
    if (source.extension() == ".c" && !options.is_all_cuda) {
        return {"-x", "c", "-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-int-conversion"};
    }
    // The headers need C++17, which takes nearly all older code.
    const bool is_newer = options.standard.find("++2") != std::string::npos;
    std::vector<std::string> flags{is_newer ? "-std=gnu++20" : "-std=gnu++17",
                                   "-Wno-c++11-narrowing",
                                   "-Wno-register",
                                   "-fno-strict-return",
                                   "-Wno-reserved-user-defined-literal",
                                   "-Wno-dynamic-exception-spec"};
    if (!is_cuda(source, options)) {
        flags.insert(flags.end(), {"-x", "c++"});
        return flags;
    }
    const std::string_view headers = isa::language::embedded_include_folder;
    flags.insert(flags.end(),
                 {"-x", "cuda", "--cuda-host-only", "--cuda-gpu-arch=sm_90a", "-nocudainc", "-nocudalib",
                  fmt::format("--cuda-path={}", headers),
                  // The version chooses the runtime's functions that a launch calls.
                  "-Xclang", "-target-sdk-version=12.0", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                  std::string(image_path),
                  // libcu++ declares such functions for its type traits.
                  "-Xclang", "-fcuda-allow-variadic-functions",
                  // CUB puts this into the symbols of its kernels, so it must be as on the device.
                  fmt::format("-D__CUDA_ARCH_LIST__={}0", options.compute_capability),
                  // What nvcc includes unasked.
                  "-include", fmt::format("{}/cuda_runtime.h", headers), "-include", "math.h", "-include",
                  "stdlib.h", "-include", "new", "-include", "utility"});
    return flags;
}

} // namespace

bool is_cuda(const fs::path& source, const BuildOptions& options) {
    return options.is_all_cuda || source.extension() == ".cu";
}

std::vector<std::string> host_command(const fs::path& source, const BuildOptions& options) {
    // Findings name the line of a call, so each call keeps its line and its frame. A status that nothing
    // reads is seen only in optimised code.
    std::vector<std::string> flags{
        "-fsyntax-only", "-O2", "-fPIC", "-pthread", "-fno-optimize-sibling-calls",
        // nvcc leaves host code unoptimised by default, so programs count on these.
        "-fno-strict-aliasing", "-fwrapv", "-Xclang", "-debug-info-kind=line-tables-only", "-Xclang",
        "-dwarf-version=4", "-w", "-ferror-limit=10", "-fno-color-diagnostics", "--no-default-config"};
    std::ranges::copy(language_flags(source, options), std::back_inserter(flags));
    flags.insert(flags.end(), options.host_flags.begin(), options.host_flags.end());
    return isa::compiler::driver_line(
        source, {.defines = options.defines, .include_directories = options.include_directories}, flags);
}

std::set<fs::path> compile_host_code(const fs::path& source, const fs::path& object,
                                     const BuildOptions& options,
                                     const std::shared_future<DeviceCode>& device) {
    std::set<fs::path> inputs;
    std::optional<std::string> messages;
    isa::compiler::run_on_large_stack([&] {
        messages = run_host_clang(host_command(source, options), object, device, inputs);
        if (messages && options.standard.empty() && source.extension() != ".c") {
            BuildOptions newer = options;
            newer.standard = "c++20";
            messages =
                run_host_clang(host_command(source, newer), object, device, inputs) ? messages : std::nullopt;
        }
    });
    if (messages && device.valid() && messages->find(image_path) != std::string::npos) {
        device.get();
    }
    if (messages) {
        throw Error(fmt::format("{} does not compile:\n{}", source.string(), *messages));
    }
    return inputs;
}

} // namespace stagesim::tools::program_compiler
