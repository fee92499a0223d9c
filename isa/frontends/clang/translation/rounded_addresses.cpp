#include "isa/frontends/clang/translation/rounded_addresses.hpp"

#include <array>
#include <iterator>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <vector>

namespace stagesim::isa::translation {
namespace {

/// The values, and all that the kernel computes from them without a comparison or a load.
llvm::SetVector<const llvm::Value*> computed_from(llvm::ArrayRef<const llvm::Value*> values,
                                                  const llvm::Function& kernel) {
    llvm::SetVector<const llvm::Value*> found(values.begin(), values.end());
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const llvm::User* user : found[next]->users()) {
            const bool computes = llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst,
                                            llvm::PHINode, llvm::SelectInst>(user);
            if (llvm::isa<llvm::ConstantExpr>(user) ||
                (computes && llvm::cast<llvm::Instruction>(user)->getFunction() == &kernel)) {
                found.insert(user);
            }
        }
    }
    return found;
}

bool rounds(const llvm::Value* value) {
    using Llvm = llvm::Instruction;
    constexpr std::array opcodes{Llvm::And,  Llvm::LShr, Llvm::AShr, Llvm::UDiv,
                                 Llvm::SDiv, Llvm::URem, Llvm::SRem};
    return llvm::is_contained(opcodes, llvm::Operator::getOpcode(value));
}

/// Inline PTX takes its addresses as integers.
bool serves_as_address(const llvm::Value* value) {
    return value->getType()->isPointerTy() || llvm::any_of(value->users(), [](const llvm::User* user) {
               const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
               return call != nullptr && call->isInlineAsm();
           });
}

} // namespace

bool is_aligned_by_arithmetic(const llvm::GlobalVariable& variable, const llvm::Function& kernel) {
    std::vector<const llvm::Value*> rounded;
    llvm::copy_if(computed_from({&variable}, kernel), std::back_inserter(rounded), rounds);
    return llvm::any_of(computed_from(rounded, kernel), serves_as_address);
}

} // namespace stagesim::isa::translation
