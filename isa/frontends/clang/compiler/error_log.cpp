#include "isa/frontends/clang/compiler/error_log.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <utility>

namespace stagesim::isa::compiler {

ErrorLog::ErrorLog(const clang::CompilerInstance& clang)
    : clang_(clang), options_(new clang::DiagnosticOptions), printer_(stream_, options_.get()) {}

void ErrorLog::BeginSourceFile(const clang::LangOptions& language, const clang::Preprocessor* preprocessor) {
    printer_.BeginSourceFile(language, preprocessor);
}

void ErrorLog::EndSourceFile() {
    printer_.EndSourceFile();
}

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level >= clang::DiagnosticsEngine::Error) {
        errors_.push_back({.kind = diagnostic.getID(), .trail = {diagnostic.getLocation()}});
        if (clang_.hasSema()) {
            for (const auto& request : llvm::reverse(clang_.getSema().CodeSynthesisContexts)) {
                if (request.PointOfInstantiation.isValid()) {
                    errors_.back().trail.push_back(request.PointOfInstantiation);
                }
            }
        }
    }
    printer_.HandleDiagnostic(level, diagnostic);
    if (!errors_.empty()) {
        errors_.back().text += std::exchange(printed_, {});
    }
}

std::string first_messages(std::span<const std::string> messages) {
    constexpr std::size_t most_shown = 10;
    const llvm::SetVector<llvm::StringRef> distinct(messages.begin(), messages.end());
    std::string text = llvm::join(distinct.getArrayRef().take_front(most_shown), "");
    if (distinct.size() > most_shown) {
        text += fmt::format("... and {} more", distinct.size() - most_shown);
    }
    // The quoted lines may have comments in any encoding.
    const llvm::StringRef trimmed = llvm::StringRef(text).rtrim();
    return llvm::json::isUTF8(trimmed) ? trimmed.str() : llvm::json::fixUTF8(trimmed);
}

} // namespace stagesim::isa::compiler
