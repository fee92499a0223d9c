#include "isa/frontends/clang/flattening/flatten.hpp"

#include "isa/frontends/clang/flattening/steps.hpp"
#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace stagesim::isa::flattening {
namespace {

/// A function pointer can become a direct call once it is in a register, so inlining is repeated. This limit
/// stops recursion through such pointers; calls that remain are refused later.
constexpr unsigned most_inlining_rounds = 16;

bool has_direct_calls(llvm::Function& function) {
    return llvm::any_of(instructions_of_kind<llvm::CallInst>(function), [](const llvm::CallInst* call) {
        return call->getCalledFunction() != nullptr && !call->getCalledFunction()->isDeclaration();
    });
}

bool may_be_written(const llvm::Value& pointer) {
    return llvm::any_of(pointer.users(), [](const llvm::User* user) {
        if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(user)) {
            return may_be_written(*user);
        }
        return !llvm::isa<llvm::LoadInst>(user);
    });
}

/// All work-items share a struct that is passed by value. If they might change it, each gets its own copy.
bool copy_written_parameters(llvm::Function& kernel) {
    bool changed = false;
    for (llvm::Argument& parameter : kernel.args()) {
        if (!parameter.hasByValAttr() || parameter.onlyReadsMemory() || !may_be_written(parameter)) {
            continue;
        }
        llvm::IRBuilder<> builder(&kernel.getEntryBlock().front());
        llvm::AllocaInst* copy =
            builder.CreateAlloca(parameter.getParamByValType(), nullptr, parameter.getName());
        copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
        parameter.replaceAllUsesWith(copy);
        builder.CreateMemCpy(copy, copy->getAlign(), &parameter, parameter.getParamAlign(),
                             *copy->getAllocationSize(kernel.getDataLayout()));
        changed = true;
    }
    return changed;
}

/// Our `__grid_constant__` is an annotation, and promises that the parameter is only read.
void mark_grid_constants(llvm::Function& kernel) {
    for (llvm::CallInst* call : instructions_of_kind<llvm::CallInst>(kernel)) {
        llvm::StringRef text;
        if (call->getIntrinsicID() != llvm::Intrinsic::var_annotation ||
            !llvm::getConstantStringInfo(call->getArgOperand(1), text) || text != "__grid_constant__") {
            continue;
        }
        if (auto* const parameter =
                llvm::dyn_cast<llvm::Argument>(call->getArgOperand(0)->stripPointerCasts())) {
            parameter->addAttr(llvm::Attribute::ReadOnly);
        }
        call->eraseFromParent();
    }
}

void move_variables_to_registers(llvm::Function& function) {
    // Each step uncovers work for the others: a promoted pointer shows what a copy copies, and so on.
    while (promote_variables(function) || expand_copies(function, UntypedCopies::keep) ||
           split_variables(function) || read_before_choosing(function) ||
           expand_copies(function, UntypedCopies::expand)) {
    }
}

/// The importer knows these functions of its own headers by name. Some have a body only because C++ demands
/// one.
void drop_bodies_of_intrinsics(llvm::Module& module) {
    for (llvm::Function& function : module) {
        if (function.getName().starts_with("__stagesim_")) {
            function.deleteBody();
        }
    }
}

} // namespace

llvm::Function& flatten_kernel(llvm::Function& kernel, std::uint64_t max_program_size,
                               const IsShown& is_shown) {
    drop_bodies_of_intrinsics(*kernel.getParent());
    mark_grid_constants(kernel);
    llvm::Function* flat = &kernel;
    unsigned round = 0;
    do {
        flat = &inline_calls(*flat, max_program_size);
        choose_shown_variables(*flat, is_shown);
        move_variables_to_registers(*flat);
    } while (++round < most_inlining_rounds && (has_direct_calls(*flat) || expand_indirect_calls(*flat)));
    if (copy_written_parameters(*flat)) {
        move_variables_to_registers(*flat);
    }
    make_look_back_atomic(*flat);
    retire_pointers_of_earlier_passes(*flat);
    join_bounds_of_choices(*flat);
    return *flat;
}

void refuse_size(const llvm::Function& kernel, std::uint64_t max_program_size) {
    throw Error(fmt::format("{} has more than {} instructions once its calls are inlined; "
                            "{} raises the limit",
                            llvm::demangle(kernel.getName()), max_program_size,
                            name_of(Setting::program_size_limit)));
}

} // namespace stagesim::isa::flattening
