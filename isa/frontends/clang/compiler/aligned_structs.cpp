#include "isa/frontends/clang/compiler/aligned_structs.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/CodeGen/CodeGenABITypes.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <vector>

namespace stagesim::isa::compiler {
namespace {

/// Each entry has a value of a struct's type, and the struct's alignment.
constexpr llvm::StringLiteral alignment_list = "stagesim.alignments";

bool is_declared_aligned(const clang::Decl* declaration) {
    return declaration->hasAttr<clang::AlignedAttr>();
}

class AlignmentRecorder final : public clang::ASTConsumer {
public:
    explicit AlignmentRecorder(clang::CodeGenerator& generator) : generator_(generator) {}

    /// Clang also passes template instantiations to this hook.
    void HandleTagDeclDefinition(clang::TagDecl* declaration) override {
        const auto* record = llvm::dyn_cast<clang::RecordDecl>(declaration);
        if (record != nullptr && !record->isInvalidDecl() && !record->isDependentType() &&
            (is_declared_aligned(record) || llvm::any_of(record->fields(), is_declared_aligned))) {
            records_.push_back(record);
        }
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (context.getDiagnostics().hasErrorOccurred()) {
            return;
        }
        llvm::Module& module = *generator_.GetModule();
        llvm::Type* number = llvm::Type::getInt64Ty(module.getContext());
        llvm::NamedMDNode* list = module.getOrInsertNamedMetadata(alignment_list);
        for (const clang::RecordDecl* record : records_) {
            const clang::QualType type = context.getRecordType(record);
            llvm::Constant* sample =
                llvm::PoisonValue::get(clang::CodeGen::convertTypeForMemory(generator_.CGM(), type));
            llvm::Constant* bytes =
                llvm::ConstantInt::get(number, context.getTypeAlignInChars(type).getQuantity());
            list->addOperand(llvm::MDNode::get(module.getContext(), {llvm::ConstantAsMetadata::get(sample),
                                                                     llvm::ConstantAsMetadata::get(bytes)}));
        }
    }

private:
    clang::CodeGenerator& generator_;
    std::vector<const clang::RecordDecl*> records_;
};

} // namespace

std::unique_ptr<clang::ASTConsumer> make_alignment_recorder(clang::CodeGenerator& generator) {
    return std::make_unique<AlignmentRecorder>(generator);
}

std::uint64_t declared_alignment(const llvm::Module& module, const llvm::StructType& record) {
    if (const llvm::NamedMDNode* list = module.getNamedMetadata(alignment_list)) {
        for (const llvm::MDNode* entry : list->operands()) {
            if (llvm::mdconst::extract<llvm::Constant>(entry->getOperand(0))->getType() == &record) {
                return llvm::mdconst::extract<llvm::ConstantInt>(entry->getOperand(1))->getZExtValue();
            }
        }
    }
    return 1;
}

} // namespace stagesim::isa::compiler
