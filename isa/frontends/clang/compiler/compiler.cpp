#include "isa/frontends/clang/compiler/compiler.hpp"

#include "isa/frontends/clang/compiler/aligned_structs.hpp"
#include "isa/frontends/clang/compiler/as_written.hpp"
#include "isa/frontends/clang/compiler/driver.hpp"
#include "isa/frontends/clang/compiler/error_log.hpp"
#include "isa/frontends/clang/compiler/host_variables.hpp"
#include "isa/frontends/clang/compiler/leniency.hpp"
#include "isa/frontends/clang/compiler/missing_headers.hpp"
#include "isa/frontends/clang/compiler/omissions.hpp"

#include <stagesim/error.hpp>

#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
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
    "-fno-discard-value-names", "-w", "-ferror-limit=0", "-fno-color-diagnostics", "--no-default-config"};

/// Generates LLVM's code, and unlike Clang's own actions links in no optimiser and no back end.
class GenerateModule : public clang::ASTFrontendAction {
public:
    GenerateModule(Compilation& compilation, Omissions& omissions, MissingHeaders& missing_headers)
        : compilation_(compilation), omissions_(omissions), missing_headers_(missing_headers),
          host_variables_(compilation) {}

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                          llvm::StringRef file) override {
        generator_ = clang::CreateLLVMCodeGen(clang.getDiagnostics(), file, &clang.getVirtualFileSystem(),
                                              clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(),
                                              clang.getCodeGenOpts(), *compilation_.context);
        accept_vendor_dialect(clang, [this](clang::Token& token) {
            host_variables_.see(token);
            omissions_.filter(token);
        });
        if (clang.getLangOpts().CUDA) {
            skip_missing_headers(clang.getPreprocessor(), missing_headers_);
        }
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(make_body_skipper(
            [this](const clang::FunctionDecl& function) { return omissions_.skips_body_of(function); }));
        consumers.push_back(make_fault_preserver());
        consumers.push_back(host_variables_.make_consumer(*generator_, !omissions_.is_empty()));
        consumers.push_back(make_alignment_recorder(*generator_));
        consumers.emplace_back(generator_);
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override { compilation_.module = generator_->ReleaseModule(); }

    Compilation& compilation_;
    Omissions& omissions_;
    MissingHeaders& missing_headers_;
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
    std::vector<std::string> messages;
    std::size_t errors = 0;
    /// The code that has the errors is now omitted, so another pass may succeed.
    bool is_mended = false;
};

/// One way to compile a file, which may take several passes.
struct Attempt {
    std::vector<std::string> command_line;
    Omissions omissions;
    /// Of the latest pass.
    std::optional<Failure> failure;
};

Failure failure_with(std::span<const CompileError> errors, std::vector<std::string> first_messages = {}) {
    Failure failure{std::move(first_messages), errors.size()};
    std::ranges::transform(errors, std::back_inserter(failure.messages), &CompileError::text);
    return failure;
}

/// Judges a pass over a CUDA file, and omits the code that had errors in it.
std::optional<Failure> judge_cuda_pass(std::span<const CompileError> errors, const MissingHeaders& missing,
                                       const clang::SourceManager& sources, Omissions& omissions) {
    std::vector<std::string> unmendable;
    for (const CompileError& test : missing.doubtful_tests) {
        if (!omissions.is_in_host_body(test.trail.front(), sources)) {
            unmendable.push_back(test.text);
        }
    }
    if (!omissions.is_aligned_with_first_pass()) {
        for (const OmittedCode& omitted : omissions.list({})) {
            unmendable.push_back(omitted.errors + '\n');
        }
    } else if (!errors.empty()) {
        llvm::append_range(unmendable, omissions.omit(errors, sources));
    }
    if (errors.empty() && unmendable.empty()) {
        return std::nullopt;
    }
    std::vector<std::string> causes = missing.messages;
    llvm::append_range(causes, unmendable);
    Failure failure = failure_with(errors, std::move(causes));
    failure.is_mended = unmendable.empty();
    return failure;
}

std::optional<Failure> run_clang(Attempt& attempt, const std::string& text, const language::Dialect& dialect,
                                 Compilation& compilation) {
    // Clang's own destructor still uses the log.
    std::optional<ErrorLog> log;
    clang::CompilerInstance clang;
    log.emplace(clang);
    if (!prepare_clang(clang, attempt.command_line, *log, file_system_with(dialect.headers))) {
        return failure_with(log->errors());
    }
    clang::CompilerInvocation* const invocation = &clang.getInvocation();
    const bool is_cuda = invocation->getLangOpts().CUDA;
    // Only above -O0 does a struct copy say which of its bytes are padding. This still runs no pass.
    invocation->getCodeGenOpts().OptimizationLevel = 1;
    invocation->getCodeGenOpts().DisableLifetimeMarkers = true;
    // Otherwise every loop is marked as if it had `#pragma nounroll`.
    invocation->getCodeGenOpts().UnrollLoops = true;
    invocation->getFrontendOpts().SkipFunctionBodies = is_cuda;
    const std::string& path = attempt.command_line.back();
    invocation->getPreprocessorOpts().addRemappedFile(
        path, llvm::MemoryBuffer::getMemBufferCopy(text + "\n\n" + dialect.epilogue, path).release());

    compilation.context = std::make_shared<llvm::LLVMContext>();
    MissingHeaders missing_headers;
    attempt.omissions.start_pass();
    GenerateModule action(compilation, attempt.omissions, missing_headers);
    const bool has_compiled = clang.ExecuteAction(action) && compilation.module != nullptr;
    if (is_cuda && clang.hasSourceManager()) {
        if (auto failure = judge_cuda_pass(log->errors(), missing_headers, clang.getSourceManager(),
                                           attempt.omissions)) {
            return failure;
        }
    }
    if (!has_compiled) {
        return failure_with(log->errors());
    }
    compilation.omitted = attempt.omissions.list(missing_headers.messages);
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
        return Failure{
            {"Clang 19 crashed on it. Take out parts of the file to find the cause, and write that "
             "part in another way."}};
    }
    return failure;
}

} // namespace

Compilation compile(const std::filesystem::path& path, const ImportOptions& options,
                    const language::Dialect& dialect) {
    const std::string text = options.text ? *options.text : read_source(path);
    Compilation compilation;
    const auto run_pass = [&](Attempt& attempt) {
        compilation = {.files = {{path.string(), quotable(text)}}};
        attempt.failure = surviving_crashes([&] { return run_clang(attempt, text, dialect, compilation); });
    };
    const auto start_with = [&](const std::vector<std::string>& arguments) {
        std::vector<std::string> all_arguments(common_arguments.begin(), common_arguments.end());
        llvm::append_range(all_arguments, arguments);
        Attempt attempt{driver_line(path.string(), options, all_arguments), Omissions(text.size())};
        run_pass(attempt);
        return attempt;
    };
    Attempt attempt = start_with(dialect.arguments);
    if (attempt.failure && !dialect.fallback_arguments.empty()) {
        // The version with fewer errors is more likely the one that the file was written for.
        Attempt second = start_with(dialect.fallback_arguments);
        if (!second.failure || second.failure->errors < attempt.failure->errors) {
            attempt = std::move(second);
        }
    }
    // Each pass omits more, so this ends by itself. The limit only keeps the wait short.
    constexpr unsigned most_passes = 12;
    for (unsigned pass = 1; pass < most_passes && attempt.failure && attempt.failure->is_mended; ++pass) {
        run_pass(attempt);
    }
    if (attempt.failure) {
        throw Error(fmt::format("{} does not compile:\n{}", path.string(),
                                first_messages(attempt.failure->messages)));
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
