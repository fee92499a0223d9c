#include "isa/frontends/clang/compiler/host_variables.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/Token.h>

namespace stagesim::isa::compiler {
namespace {

bool is_device_variable(const clang::VarDecl& variable) {
    return variable.hasGlobalStorage() && !variable.isTemplated() && !variable.isConstexpr() &&
           (variable.hasAttr<clang::CUDADeviceAttr>() || variable.hasAttr<clang::CUDAConstantAttr>());
}

/// A struct without an initialiser has the call of its trivial constructor in place of one.
bool lacks_initializer(const clang::VarDecl& variable) {
    const clang::Expr* const initializer = variable.getAnyInitializer();
    const auto* construction = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(initializer);
    return initializer == nullptr ||
           (construction != nullptr && construction->getNumArgs() == 0 &&
            construction->getParenOrBraceRange().isInvalid() && construction->getConstructor()->isTrivial());
}

bool only_reads_symbol(const clang::CallExpr& call) {
    const clang::FunctionDecl* const callee = call.getDirectCallee();
    return callee != nullptr && callee->getIdentifier() != nullptr &&
           (callee->getName().starts_with("cudaMemcpyFromSymbol") ||
            callee->getName() == "cudaGetSymbolSize");
}

/// Whether the expression only takes the value of a variable, or of one of its elements or members.
bool is_plain_read(const clang::Stmt& statement) {
    const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(&statement);
    return cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue &&
           llvm::isa<clang::DeclRefExpr, clang::MemberExpr, clang::ArraySubscriptExpr>(
               cast->getSubExpr()->IgnoreParens());
}

class HostVariableConsumer final : public clang::ASTConsumer {
public:
    HostVariableConsumer(clang::CodeGenerator& generator, const std::set<std::string>* names,
                         Compilation& compilation)
        : generator_(generator), names_(names), compilation_(compilation) {}

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (context.getLangOpts().CUDA && !context.getDiagnostics().hasErrorOccurred()) {
            visit_scope(*context.getTranslationUnitDecl());
        }
    }

private:
    void visit_scope(const clang::DeclContext& scope) {
        for (const clang::Decl* member : scope.decls()) {
            if (!member->getASTContext().getSourceManager().isInSystemHeader(member->getLocation())) {
                visit_declaration(*member);
            }
        }
    }

    void visit_declaration(const clang::Decl& declaration) {
        if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
            visit_variable(*variable);
        } else if (const auto* variables = llvm::dyn_cast<clang::VarTemplateDecl>(&declaration)) {
            for (const clang::VarDecl* instance : variables->specializations()) {
                visit_variable(*instance);
            }
        } else if (const clang::FunctionDecl* function = declaration.getAsFunction()) {
            if (!function->hasAttr<clang::CUDADeviceAttr>() && !function->hasAttr<clang::CUDAGlobalAttr>() &&
                function->doesThisDeclarationHaveABody()) {
                visit_host_code(function->getBody());
            }
        } else if (const auto* classes = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
            visit_scope(*classes->getTemplatedDecl());
        } else if (const auto* scope = llvm::dyn_cast<clang::DeclContext>(&declaration)) {
            visit_scope(*scope);
        }
    }

    void visit_variable(const clang::VarDecl& variable) {
        // Clang adds the attribute to every other constant too.
        const auto* constant = variable.getAttr<clang::CUDAConstantAttr>();
        if (constant != nullptr && !constant->isImplicit() && !variable.isTemplated()) {
            compilation_.symbols_declared_constant.insert(symbol_of(variable));
        }
        const bool is_named = names_ != nullptr && names_->contains(variable.getNameAsString());
        if (is_named || (variable.hasAttr<clang::CUDAConstantAttr>() && lacks_initializer(variable))) {
            add(variable);
        }
    }

    /// Any use other than a read may be a write, such as passing the variable to a function of the user's.
    void visit_host_code(const clang::Stmt* statement) {
        if (statement == nullptr || llvm::isa<clang::UnaryExprOrTypeTraitExpr>(statement) ||
            is_plain_read(*statement)) {
            return;
        }
        const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
        const auto* lambda = llvm::dyn_cast<clang::LambdaExpr>(statement);
        if ((call != nullptr && only_reads_symbol(*call)) || (lambda != nullptr && runs_on_device(*lambda))) {
            return;
        }
        const auto* reference = llvm::dyn_cast<clang::DeclRefExpr>(statement);
        if (const auto* variable =
                reference ? llvm::dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr) {
            add(*variable);
        }
        for (const clang::Stmt* child : statement->children()) {
            visit_host_code(child);
        }
    }

    /// Clang marks every lambda as device code, but only implicitly.
    static bool runs_on_device(const clang::LambdaExpr& lambda) {
        const auto* mark = lambda.getCallOperator()->getAttr<clang::CUDADeviceAttr>();
        return mark != nullptr && !mark->isImplicit();
    }

    void add(const clang::VarDecl& variable) {
        if (is_device_variable(variable)) {
            compilation_.symbols_set_by_host.insert(symbol_of(variable));
        }
    }

    std::string symbol_of(const clang::VarDecl& variable) const {
        return generator_.GetMangledName(clang::GlobalDecl(&variable)).str();
    }

    clang::CodeGenerator& generator_;
    const std::set<std::string>* names_;
    Compilation& compilation_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> HostVariableFinder::make_consumer(clang::CodeGenerator& generator,
                                                                      bool are_bodies_skipped) {
    return std::make_unique<HostVariableConsumer>(generator, are_bodies_skipped ? &names_in_calls_ : nullptr,
                                                  compilation_);
}

void HostVariableFinder::see(const clang::Token& token) {
    if (token.is(clang::tok::identifier)) {
        const llvm::StringRef name = token.getIdentifierInfo()->getName();
        if (name.starts_with("cudaMemcpyToSymbol") || name == "cudaGetSymbolAddress") {
            arguments_to_skip_ = name == "cudaGetSymbolAddress" ? 1 : 0;
            depth_ = 0;
        } else if (arguments_to_skip_ == 0 && depth_ > 0) {
            names_in_calls_.insert(name.str());
        }
    } else if (arguments_to_skip_ >= 0) {
        depth_ +=
            static_cast<int>(token.is(clang::tok::l_paren)) - static_cast<int>(token.is(clang::tok::r_paren));
        if (depth_ <= 0) {
            arguments_to_skip_ = -1;
        } else if (depth_ == 1 && token.is(clang::tok::comma)) {
            --arguments_to_skip_;
        }
    }
}

} // namespace stagesim::isa::compiler
