#include "isa/frontends/clang/compiler/leniency.hpp"

#include "isa/frontends/clang/compiler/chevrons.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <utility>

namespace stagesim::isa::compiler {
namespace {

/// The host code of Thrust and CUB instantiates their kernels.
bool may_launch_kernels(llvm::StringRef library_file) {
    return library_file.contains("/thrust/") || library_file.contains("/cub/");
}

class BodySkipper final : public clang::ASTConsumer {
public:
    explicit BodySkipper(std::function<bool(const clang::FunctionDecl&)> is_omitted)
        : is_omitted_(std::move(is_omitted)) {}

    /// Clang asks only about bodies that no constant or type can depend on.
    bool shouldSkipFunctionBody(clang::Decl* declaration) override {
        const clang::FunctionDecl* function = declaration->getAsFunction();
        if (function == nullptr) {
            return false;
        }
        const clang::SourceManager& sources = function->getASTContext().getSourceManager();
        const clang::SourceLocation place = sources.getExpansionLoc(function->getLocation());
        const bool runs_on_device =
            function->hasAttr<clang::CUDADeviceAttr>() || function->hasAttr<clang::CUDAGlobalAttr>();
        if (!runs_on_device && sources.isInSystemHeader(place) &&
            !may_launch_kernels(sources.getFilename(place))) {
            return true;
        }
        return is_omitted_(*function);
    }

private:
    std::function<bool(const clang::FunctionDecl&)> is_omitted_;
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
class AssemblyMender {
public:
    explicit AssemblyMender(clang::Preprocessor& preprocessor) : preprocessor_(&preprocessor) {}

    void operator()(clang::Token& token) {
        const bool follows_operand = std::exchange(is_after_parenthesis_, token.is(clang::tok::r_paren));
        if (token.isOneOf(clang::tok::kw_asm, clang::tok::semi)) {
            is_in_assembly_ = token.is(clang::tok::kw_asm);
        } else if (is_in_assembly_ && follows_operand && token.is(clang::tok::string_literal)) {
            insert_comma_before(token);
        } else if (is_in_assembly_ && token.is(clang::tok::string_literal)) {
            const std::string literal = preprocessor_->getSpelling(token);
            if (const std::string escaped = with_register_names_escaped(literal); escaped != literal) {
                preprocessor_->CreateString(escaped, token, token.getLocation(), token.getLocation());
            }
        }
    }

private:
    void insert_comma_before(clang::Token& token) {
        const clang::Token constraint = token;
        token.startToken();
        token.setKind(clang::tok::comma);
        token.setLocation(constraint.getLocation());
        preprocessor_->EnterToken(constraint, true);
    }

    clang::Preprocessor* preprocessor_;
    bool is_after_parenthesis_ = false;
    bool is_in_assembly_ = false;
};

} // namespace

std::unique_ptr<clang::ASTConsumer>
make_body_skipper(std::function<bool(const clang::FunctionDecl&)> is_omitted) {
    return std::make_unique<BodySkipper>(std::move(is_omitted));
}

void accept_vendor_dialect(clang::CompilerInstance& clang, std::function<void(clang::Token&)> next_watcher) {
    // Clang goes on without the hint after this error, so it can be silenced like a warning.
    clang.getDiagnostics().setSeverity(clang::diag::err_pragma_loop_precedes_nonloop,
                                       clang::diag::Severity::Ignored, {});
    if (clang.getLangOpts().CUDA) {
        join_chevrons(clang.getPreprocessor());
        clang.getPreprocessor().setTokenWatcher(
            [mend = AssemblyMender(clang.getPreprocessor()),
             next = std::move(next_watcher)](const clang::Token& seen) mutable {
                // Clang has no hook for changing a token, but this one is the parser's own variable, so the
                // cast is safe.
                auto& token = const_cast<clang::Token&>(seen);
                mend(token);
                next(token);
            });
    }
}

} // namespace stagesim::isa::compiler
