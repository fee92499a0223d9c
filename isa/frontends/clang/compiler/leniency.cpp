#include "isa/frontends/clang/compiler/leniency.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace stagesim::isa::compiler {
namespace {

class HostCodeSkipper final : public clang::ASTConsumer {
public:
    explicit HostCodeSkipper(SkippedHostCode skipped) : skipped_(skipped) {}

    /// Clang asks only about bodies that no constant or type can depend on.
    bool shouldSkipFunctionBody(clang::Decl* declaration) override {
        const clang::FunctionDecl* function = declaration->getAsFunction();
        if (function == nullptr || function->hasAttr<clang::CUDADeviceAttr>() ||
            function->hasAttr<clang::CUDAGlobalAttr>()) {
            return false;
        }
        return skipped_ == SkippedHostCode::all ||
               function->getASTContext().getSourceManager().isInSystemHeader(function->getLocation());
    }

private:
    SkippedHostCode skipped_;
};

std::string with_register_names_escaped(llvm::StringRef literal) {
    std::string escaped;
    bool follows_lone_percent = false;
    for (const char character : literal) {
        if (follows_lone_percent && (llvm::isAlpha(character) || character == '_')) {
            escaped += '%';
        }
        follows_lone_percent = character == '%' && !follows_lone_percent;
        escaped += character;
    }
    return escaped;
}

/// Sees each token on its way to the parser.
class RegisterNameEscaper {
public:
    explicit RegisterNameEscaper(clang::Preprocessor& preprocessor) : preprocessor_(&preprocessor) {}

    void operator()(const clang::Token& token) {
        if (token.isOneOf(clang::tok::kw_asm, clang::tok::semi)) {
            is_in_assembly_ = token.is(clang::tok::kw_asm);
        } else if (is_in_assembly_ && token.is(clang::tok::string_literal)) {
            const std::string literal = preprocessor_->getSpelling(token);
            if (const std::string escaped = with_register_names_escaped(literal); escaped != literal) {
                // Clang has no hook for changing a token, but this one is the parser's own variable, so the
                // cast is safe.
                preprocessor_->CreateString(escaped, const_cast<clang::Token&>(token), token.getLocation(),
                                            token.getLocation());
            }
        }
    }

private:
    clang::Preprocessor* preprocessor_;
    bool is_in_assembly_ = false;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> make_host_code_skipper(SkippedHostCode skipped) {
    return std::make_unique<HostCodeSkipper>(skipped);
}

bool blames_host_library(const std::string& messages) {
    const llvm::StringRef first_error = llvm::StringRef(messages).split("error: ").second.split('\n').first;
    return llvm::Regex("'(cuda[A-Z]|cu[A-Z]|CU|cublas)").match(first_error);
}

void accept_vendor_dialect(clang::CompilerInstance& clang,
                           std::function<void(const clang::Token&)> next_watcher) {
    // Clang goes on without the hint after this error, so it can be silenced like a warning.
    clang.getDiagnostics().setSeverity(clang::diag::err_pragma_loop_precedes_nonloop,
                                       clang::diag::Severity::Ignored, {});
    if (clang.getLangOpts().CUDA) {
        clang.getPreprocessor().setTokenWatcher(
            [escape = RegisterNameEscaper(clang.getPreprocessor()),
             next = std::move(next_watcher)](const clang::Token& token) mutable {
                escape(token);
                next(token);
            });
    }
}

} // namespace stagesim::isa::compiler
