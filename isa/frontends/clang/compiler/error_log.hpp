#pragma once

#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Support/raw_ostream.h>
#include <span>
#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
}

namespace stagesim::isa::compiler {

struct CompileError {
    /// Clang's number for this kind of error.
    unsigned kind = 0;
    /// Where it is, and then each place that asked for the template which holds the one before.
    std::vector<clang::SourceLocation> trail;
    /// As Clang prints it, with its notes.
    std::string text;
};

/// Keeps each of Clang's errors apart from the others.
class ErrorLog final : public clang::DiagnosticConsumer {
public:
    explicit ErrorLog(const clang::CompilerInstance& clang);

    const std::vector<CompileError>& errors() const { return errors_; }

    void BeginSourceFile(const clang::LangOptions& language,
                         const clang::Preprocessor* preprocessor) override;
    void EndSourceFile() override;
    void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                          const clang::Diagnostic& diagnostic) override;

private:
    const clang::CompilerInstance& clang_;
    llvm::IntrusiveRefCntPtr<clang::DiagnosticOptions> options_;
    std::string printed_;
    llvm::raw_string_ostream stream_{printed_};
    clang::TextDiagnosticPrinter printer_;
    std::vector<CompileError> errors_;
};

/// The first few of the messages, one after the other and each once.
std::string first_messages(std::span<const std::string> messages);

} // namespace stagesim::isa::compiler
