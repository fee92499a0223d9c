#include "isa/frontends/clang/language/intrinsics.hpp"
#include "isa/frontends/clang/translation/names.hpp"
#include "isa/frontends/clang/translation/operations.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InlineAsm.h>

namespace stagesim::isa::translation {
namespace {

language::Call named_call(const llvm::Function& callee) {
    const std::string symbol = callee.getName().str();
    if (callee.getIntrinsicID() != llvm::Intrinsic::not_intrinsic) {
        return {.symbol = symbol, .name = llvm::Intrinsic::getBaseName(callee.getIntrinsicID()).str()};
    }
    const FunctionName function = demangle_function(symbol);
    return {.symbol = symbol, .name = function.base_name, .parameters = function.parameters};
}

bool is_literal(const llvm::Value& string) {
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(&string));
    return global != nullptr && global->hasPrivateLinkage();
}

language::Components translate_assembly_call(Context& context, const llvm::CallInst& call,
                                             const llvm::InlineAsm& statement) {
    language::Assembly assembly{
        statement.getAsmString(), statement.getConstraintString(), {}, context.types(call.getType())};
    for (const llvm::Value* input : call.args()) {
        llvm::append_range(assembly.inputs, context.components(input));
    }
    return context.language.translate_assembly(context.builder, assembly);
}

} // namespace

language::Components translate_call(Context& context, const llvm::CallInst& call) {
    if (const auto* statement = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
        return translate_assembly_call(context, call, *statement);
    }
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration()) {
        throw Error(
            "this call is recursive, goes through too many pointers to functions, or does not fit the "
            "function's type: call the function directly");
    }
    language::Call described = named_call(*callee);
    for (const compiler::OmittedCode& omitted : context.omitted()) {
        if (omitted.runs_on_device && omitted.name == described.name) {
            throw Error(fmt::format("{} does not compile:\n{}", described.name, omitted.errors));
        }
    }
    described.result_types = context.types(call.getType());
    for (const llvm::Value* argument : call.args()) {
        language::CallArgument& passed = described.arguments.emplace_back();
        llvm::StringRef text;
        if (argument->getType()->isPointerTy() && llvm::getConstantStringInfo(argument, text)) {
            passed.text = text.str();
        }
        if (!passed.text || !is_literal(*argument) || !language::takes_strings_as_text(described.name)) {
            passed.components = context.components(argument);
        }
    }
    std::optional<language::Components> results = translate_common_call(context.builder, described);
    if (!results) {
        results = context.language.translate_call(context.builder, described);
    }
    if (!results || results->size() != described.result_types.size()) {
        throw Error(fmt::format("{}{} is not supported, or is declared but not defined in this file",
                                described.name, described.parameters));
    }
    return *results;
}

} // namespace stagesim::isa::translation
