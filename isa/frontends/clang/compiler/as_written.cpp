#include "isa/frontends/clang/compiler/as_written.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/ExprCXX.h>

namespace stagesim::isa::compiler {
namespace {

class FaultKeeper final : public clang::ASTConsumer {
public:
    void Initialize(clang::ASTContext& context) override { context_ = &context; }

    /// Clang also passes template instantiations to this hook.
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
        if (!context_->getDiagnostics().hasErrorOccurred()) {
            for (clang::Decl* declaration : group) {
                visit_declaration(*declaration);
            }
        }
        return true;
    }

private:
    void visit_declaration(clang::Decl& declaration) {
        if (declaration.isTemplated()) {
            return;
        }
        if (auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
            mend_list_of_null_events(*variable);
        } else if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
            visit_function(*function);
        } else if (auto* scope = llvm::dyn_cast<clang::DeclContext>(&declaration)) {
            for (clang::Decl* member : scope->decls()) {
                visit_declaration(*member);
            }
        }
    }

    void visit_function(clang::FunctionDecl& function) {
        if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function)) {
            for (const clang::CXXCtorInitializer* initializer : constructor->inits()) {
                visit_statement(initializer->getInit());
            }
        }
        if (function.doesThisDeclarationHaveABody()) {
            visit_statement(function.getBody());
        }
    }

    void visit_statement(clang::Stmt* statement) {
        const auto* lambda = llvm::dyn_cast_or_null<clang::LambdaExpr>(statement);
        if (statement == nullptr || (lambda != nullptr && lambda->isGenericLambda())) {
            return;
        }
        if (auto* declarations = llvm::dyn_cast<clang::DeclStmt>(statement)) {
            for (clang::Decl* declaration : declarations->decls()) {
                visit_declaration(*declaration);
            }
        } else if (auto* operation = llvm::dyn_cast<clang::BinaryOperator>(statement)) {
            keep_division_by_zero(*operation);
        } else if (auto* member = llvm::dyn_cast<clang::MemberExpr>(statement)) {
            keep_first_member_array(*member);
        }
        for (clang::Stmt*& child : statement->children()) {
            visit_statement(child);
            if (auto* cast = llvm::dyn_cast_or_null<clang::ExplicitCastExpr>(child)) {
                child = with_alignment_of_its_type(*cast);
            }
        }
    }

    /// Clang gives `*(float4*)&tile[i]` only the alignment that it can prove of `tile`, whereas a GPU
    /// compiler trusts the cast. Wrapping the cast in a unary plus hides `tile` from Clang.
    clang::Expr* with_alignment_of_its_type(clang::ExplicitCastExpr& cast) const {
        const clang::QualType type = cast.getType();
        if (cast.isPRValue() && type->isPointerType()) {
            return unary(clang::UO_Plus, &cast, type);
        }
        if (cast.isLValue() && cast.getCastKind() == clang::CK_LValueBitCast) {
            const clang::QualType pointer = context_->getPointerType(type);
            clang::Expr* address = unary(clang::UO_AddrOf, &cast, pointer);
            return unary(clang::UO_Deref, unary(clang::UO_Plus, address, pointer), type);
        }
        return &cast;
    }

    clang::Expr* unary(clang::UnaryOperatorKind kind, clang::Expr* operand, clang::QualType type) const {
        return clang::UnaryOperator::Create(*context_, operand, kind, type,
                                            kind == clang::UO_Deref ? clang::VK_LValue : clang::VK_PRValue,
                                            clang::OK_Ordinary, operand->getExprLoc(), false, {});
    }

    /// `64 / 0` would be folded to an undefined value, so the zero goes through memory, as in `64 /
    /// (int){0}`.
    void keep_division_by_zero(clang::BinaryOperator& operation) const {
        clang::Expr* divisor = operation.getRHS();
        const clang::QualType type = divisor->getType();
        const bool divides = operation.getOpcode() == clang::BO_Div || operation.getOpcode() == clang::BO_Rem;
        clang::Expr::EvalResult constant;
        if (!divides || !type->isIntegerType() || divisor->isValueDependent() ||
            !divisor->EvaluateAsInt(constant, *context_) || !constant.Val.getInt().isZero()) {
            return;
        }
        operation.setRHS(through_memory(divisor));
    }

    clang::Expr* through_memory(clang::Expr* value) const {
        const clang::QualType type = value->getType();
        auto* stored = new (*context_)
            clang::CompoundLiteralExpr(value->getExprLoc(), context_->getTrivialTypeSourceInfo(type), type,
                                       clang::VK_LValue, value, false);
        return clang::ImplicitCastExpr::Create(*context_, type, clang::CK_LValueToRValue, stored, nullptr,
                                               clang::VK_PRValue, {});
    }

    /// Where a struct has a constant address, its first member would be folded into that address and lose its
    /// bounds. So the struct's address goes through memory.
    void keep_first_member_array(clang::MemberExpr& member) const {
        const auto* field = llvm::dyn_cast<clang::FieldDecl>(member.getMemberDecl());
        clang::Expr* base = member.getBase();
        if (field == nullptr || field->getFieldIndex() != 0 || field->getParent()->isUnion() ||
            !field->getType()->isConstantArrayType() || !may_have_constant_address(base)) {
            return;
        }
        if (member.isArrow()) {
            member.setBase(through_memory(base));
        } else if (base->isLValue()) {
            const clang::QualType type = base->getType();
            clang::Expr* address = unary(clang::UO_AddrOf, base, context_->getPointerType(type));
            member.setBase(unary(clang::UO_Deref, through_memory(address), type));
        }
    }

    /// It is false within a packed struct, whose lower alignment a plain pointer would lose.
    static bool may_have_constant_address(const clang::Expr* place) {
        place = place->IgnoreParenCasts();
        if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(place)) {
            const auto* field = llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl());
            return field != nullptr && !field->hasAttr<clang::PackedAttr>() &&
                   !field->getParent()->hasAttr<clang::PackedAttr>() &&
                   !field->getParent()->hasAttr<clang::MaxFieldAlignmentAttr>() &&
                   may_have_constant_address(member->getBase());
        }
        if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(place)) {
            return may_have_constant_address(element->getBase());
        }
        if (const auto* operation = llvm::dyn_cast<clang::UnaryOperator>(place)) {
            return may_have_constant_address(operation->getSubExpr());
        }
        const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(place);
        const auto* variable = name == nullptr ? nullptr : llvm::dyn_cast<clang::VarDecl>(name->getDecl());
        if (variable == nullptr || variable->isConstexpr() || llvm::isa<clang::ParmVarDecl>(variable)) {
            return false;
        }
        const clang::QualType type = variable->getType();
        return variable->hasGlobalStorage() || type->isReferenceType() ||
               type.getAddressSpace() == clang::LangAS::opencl_local;
    }

    /// Clang 19 rejects `event_t events[2] = {0, 0}` without a message, and then crashes on what is left.
    void mend_list_of_null_events(clang::VarDecl& variable) const {
        auto* rejected = llvm::dyn_cast_or_null<clang::RecoveryExpr>(variable.getInit());
        if (rejected != nullptr && context_->getBaseElementType(variable.getType())->isEventT() &&
            llvm::all_of(rejected->children(), holds_only_zeros)) {
            variable.setInit(new (*context_) clang::ImplicitValueInitExpr(variable.getType()));
        }
    }

    static bool holds_only_zeros(const clang::Stmt* initializer) {
        if (const auto* number = llvm::dyn_cast<clang::IntegerLiteral>(initializer)) {
            return number->getValue().isZero();
        }
        return llvm::isa<clang::InitListExpr>(initializer) &&
               llvm::all_of(initializer->children(), holds_only_zeros);
    }

    clang::ASTContext* context_ = nullptr;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> make_fault_preserver() {
    return std::make_unique<FaultKeeper>();
}

} // namespace stagesim::isa::compiler
