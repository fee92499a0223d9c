#include "isa/frontends/clang/compiler/compiler.hpp"

#include "isa/frontends/clang/compiler/aligned_structs.hpp"
#include "isa/frontends/clang/compiler/as_written.hpp"
#include "isa/frontends/clang/compiler/driver.hpp"
#include "isa/frontends/clang/compiler/host_variables.hpp"
#include "isa/frontends/clang/compiler/leniency.hpp"

#include <stagesim/error.hpp>

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/format.h>
#include <future>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/thread.h>

namespace stagesim::isa::compiler {
namespace {

constexpr std::array common_arguments{
    "-O0", "-ffp-contract=on", "-fsyntax-only",
    // Names, types and lines come from the debug information. A compilation directory of "." keeps paths as
    // they were given, and DWARF 4 avoids computing checksums.
    "-Xclang", "-debug-info-kind=standalone", "-Xclang", "-dwarf-version=4", "-fdebug-compilation-dir=.",
    "-fno-discard-value-names", "-w", "-ferror-limit=10", "-fno-color-diagnostics", "--no-default-config"};

/// Generates LLVM's code, and unlike Clang's own actions links in no optimiser and no back end.
class GenerateModule : public clang::ASTFrontendAction {
public:
    GenerateModule(Compilation& compilation, SkippedHostCode skipped)
        : compilation_(compilation), skipped_(skipped), host_variables_(compilation) {}

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                          llvm::StringRef file) override {
        generator_ = clang::CreateLLVMCodeGen(clang.getDiagnostics(), file, &clang.getVirtualFileSystem(),
                                              clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(),
                                              clang.getCodeGenOpts(), *compilation_.context);
        accept_vendor_dialect(clang, [this](const clang::Token& token) { host_variables_.see(token); });
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(make_host_code_skipper(skipped_));
        consumers.push_back(make_fault_preserver());
        consumers.push_back(host_variables_.make_consumer(*generator_, skipped_ == SkippedHostCode::all));
        consumers.push_back(make_alignment_recorder(*generator_));
        consumers.emplace_back(generator_);
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override { compilation_.module = generator_->ReleaseModule(); }

    Compilation& compilation_;
    SkippedHostCode skipped_;
    HostVariableFinder host_variables_;
    clang::CodeGenerator* generator_ = nullptr;
};

std::string read_source(const std::filesystem::path& path) {
    const auto buffer = llvm::MemoryBuffer::getFile(path.string());
    if (!buffer) {
        throw Error(fmt::format("cannot read {}: {}", path.string(), buffer.getError().message()));
    }
    return (*buffer)->getBuffer().str();
}

/// Converts source text to UTF-8 for reports, whatever encoding its comments use.
std::string quotable(llvm::StringRef text) {
    text.consume_front("\xEF\xBB\xBF");
    return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

void list_included_files(const clang::SourceManager& sources, Compilation& compilation) {
    for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
        const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
        if (!entry.isFile() || entry.getFile().getIncludeLoc().isInvalid()) {
            continue;
        }
        const clang::SrcMgr::FileInfo& file = entry.getFile();
        const std::string path = file.getName().str();
        if (clang::SrcMgr::isSystem(file.getFileCharacteristic()) ||
            path.starts_with(language::embedded_include_folder)) {
            compilation.library_files.insert(path);
        } else if (const auto text = file.getContentCache().getBufferDataIfLoaded()) {
            compilation.files.push_back({path, quotable(*text)});
        }
    }
}

std::uint64_t hash_of_build(const ImportOptions& options, const Compilation& compilation) {
    std::string build = options.standard + '\0' + std::to_string(options.compute_capability);
    for (const std::string& define : options.defines) {
        build += '\0' + define;
    }
    for (const SourceFile& file : compilation.files) {
        build += '\0' + file.text;
    }
    return std::hash<std::string>()(build);
}

struct Failure {
    std::string messages;
    unsigned errors = 0;
};

std::optional<Failure> run_clang(const std::vector<std::string>& line, const std::string& text,
                                 const language::Dialect& dialect, SkippedHostCode skipped,
                                 Compilation& compilation) {
    std::string messages;
    llvm::raw_string_ostream stream(messages);
    const auto diagnostic_options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
    diagnostic_options->IgnoreWarnings = true;
    clang::TextDiagnosticPrinter printer(stream, diagnostic_options.get());
    clang::CompilerInstance clang;
    if (!prepare_clang(clang, line, printer, file_system_with(dialect.headers))) {
        return Failure{messages, printer.getNumErrors()};
    }
    clang::CompilerInvocation* const invocation = &clang.getInvocation();
    // Only above -O0 does a struct copy say which of its bytes are padding. This still runs no pass.
    invocation->getCodeGenOpts().OptimizationLevel = 1;
    invocation->getCodeGenOpts().DisableLifetimeMarkers = true;
    // Otherwise every loop is marked as if it had `#pragma nounroll`.
    invocation->getCodeGenOpts().UnrollLoops = true;
    invocation->getFrontendOpts().SkipFunctionBodies = invocation->getLangOpts().CUDA;
    const std::string& path = line.back();
    invocation->getPreprocessorOpts().addRemappedFile(
        path, llvm::MemoryBuffer::getMemBufferCopy(text + "\n\n" + dialect.epilogue, path).release());

    compilation.context = std::make_shared<llvm::LLVMContext>();
    GenerateModule action(compilation, skipped);
    if (!clang.ExecuteAction(action) || compilation.module == nullptr) {
        return Failure{messages, printer.getNumErrors()};
    }
    list_included_files(clang.getSourceManager(), compilation);
    return std::nullopt;
}

/// Clang crashes on some files, which must not end the caller's process without a word.
std::optional<Failure> surviving_crashes(const std::function<std::optional<Failure>()>& attempt) {
    std::optional<Failure> failure;
    llvm::CrashRecoveryContext::Enable();
    const bool has_survived = llvm::CrashRecoveryContext().RunSafely([&] { failure = attempt(); });
    llvm::CrashRecoveryContext::Disable();
    if (!has_survived) {
        return Failure{"Clang 19 crashed on it. Take out parts of the file to find the cause, and write that "
                       "part in another way."};
    }
    return failure;
}

} // namespace

Compilation compile(const std::filesystem::path& path, const ImportOptions& options,
                    const language::Dialect& dialect) {
    const std::string text = options.text ? *options.text : read_source(path);
    Compilation compilation{.files = {{path.string(), quotable(text)}}};
    const auto fails_with = [&](const std::vector<std::string>& arguments) {
        std::vector<std::string> all_arguments(common_arguments.begin(), common_arguments.end());
        all_arguments.insert(all_arguments.end(), arguments.begin(), arguments.end());
        const std::vector<std::string> line = driver_line(path.string(), options, all_arguments);
        return surviving_crashes([&] {
            std::optional<Failure> failure =
                run_clang(line, text, dialect, SkippedHostCode::of_libraries, compilation);
            return failure && blames_host_library(failure->messages)
                       ? run_clang(line, text, dialect, SkippedHostCode::all, compilation)
                       : failure;
        });
    };
    std::optional<Failure> failure = fails_with(dialect.arguments);
    if (failure && !dialect.fallback_arguments.empty()) {
        // The version with fewer errors is more likely the one that the file was written for.
        std::optional<Failure> second = fails_with(dialect.fallback_arguments);
        if (!second || second->errors < failure->errors) {
            failure = std::move(second);
        }
    }
    if (failure) {
        throw Error(fmt::format("{} does not compile:\n{}", path.string(),
                                quotable(llvm::StringRef(failure->messages).rtrim())));
    }
    compilation.build = hash_of_build(options, compilation);
    return compilation;
}

void run_on_large_stack(const std::function<void()>& work) {
    constexpr std::optional<unsigned> stack_bytes = 1U << 30;
    std::packaged_task task(work);
    llvm::thread(stack_bytes, [&] { task(); }).join();
    task.get_future().get();
}

} // namespace stagesim::isa::compiler
