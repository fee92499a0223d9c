#include "isa/frontends/clang/translation/context.hpp"

#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/language/term.hpp"
#include "isa/frontends/clang/translation/declarations.hpp"
#include "isa/frontends/clang/translation/operations.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

namespace stagesim::isa::translation {

Context::Context(Program& program, const compiler::Compilation& compilation,
                 const language::Language& source_language)
    : builder(program), language(source_language), layout(compilation.module->getDataLayout()),
      compilation_(compilation) {
    program.files = {compilation.files.front()};
    program.build = compilation.build;
}

language::Components Context::components(const llvm::Value* value) {
    if (const auto known = values_.find(value); known != values_.end()) {
        return known->second;
    }
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(value)) {
        return {declare_private(*this, *variable)};
    }
    return constant_components(llvm::cast<llvm::Constant>(*value));
}

language::Components Context::constant_components(const llvm::Constant& constant) {
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&constant)) {
        return {declare_global(*this, *global)};
    }
    if (llvm::isa<llvm::GlobalValue, llvm::BlockAddress>(constant)) {
        throw Error(
            fmt::format("pointers to functions and virtual functions are not supported: call {} directly",
                        llvm::demangle(constant.getName())));
    }
    if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant)) {
        return translate_operation(*this, llvm::cast<llvm::Operator>(*expression));
    }
    language::Components scalars;
    if (constant.getType()->isAggregateType() || constant.getType()->isVectorTy()) {
        for (unsigned index = 0; const llvm::Constant* part = constant.getAggregateElement(index); ++index) {
            llvm::append_range(scalars, components(part));
        }
        return scalars;
    }
    const Type type = scalar_type(constant.getType());
    if (llvm::isa<llvm::UndefValue>(constant)) {
        return {builder.emit(Opcode::undefined, type, {})};
    }
    if (const auto* number = llvm::dyn_cast<llvm::ConstantFP>(&constant)) {
        return {Value::immediate(type, number->getValue().bitcastToAPInt().getZExtValue())};
    }
    return {Value::immediate(type, constant.isNullValue() ? 0 : constant.getUniqueInteger().getZExtValue())};
}

std::vector<Type> Context::types(llvm::Type* type) const {
    std::vector<Type> scalars;
    if (!type->isVoidTy()) {
        for (const flattening::TypePart& scalar : flattening::scalars_of(type, layout)) {
            scalars.push_back(scalar_type(scalar.type));
        }
    }
    return scalars;
}

Space Context::space(const llvm::Value* pointer) const {
    return language.space(pointer->getType()->getPointerAddressSpace());
}

std::optional<LocationId> Context::locate(const llvm::DILocation* place) {
    if (place == nullptr) {
        return std::nullopt;
    }
    if (const auto known = locations_.find(place); known != locations_.end()) {
        return known->second;
    }
    const Location location{
        .line = place->getLine(), .column = place->getColumn(), .caller = locate(place->getInlinedAt())};
    return locations_[place] = locate(place->getFilename(), location);
}

std::optional<LocationId> Context::locate(llvm::StringRef path, Location location) {
    if (location.line == 0 || compilation_.library_files.contains(std::string_view(path))) {
        return location.caller;
    }
    const auto is_that_file =
        [wanted = std::filesystem::path(path.str()).lexically_normal()](const SourceFile& file) {
            return std::filesystem::path(file.path).lexically_normal() == wanted;
        };
    std::vector<SourceFile>& files = builder.program().files;
    location.file = llvm::find_if(files, is_that_file) - files.begin();
    if (location.file == files.size()) {
        // A #line directive can name a file that was never read.
        const auto read = llvm::find_if(compilation_.files, is_that_file);
        files.push_back(read == compilation_.files.end() ? SourceFile{path.str()} : *read);
    }
    return builder.intern(location);
}

void Context::set_location(const llvm::Instruction& instruction) {
    builder.set_location(locate(instruction.getDebugLoc()).value_or(builder.location()));
}

LexicalScopeId Context::number_of(const flattening::SourceScope& scope) {
    if (const auto known = scopes_.find(scope); known != scopes_.end()) {
        return known->second;
    }
    const std::optional<flattening::SourceScope> enclosing = scope.enclosing();
    if (!enclosing) {
        return 0;
    }
    const LexicalScopeId outer = number_of(*enclosing);
    std::vector<LexicalScopeId>& enclosing_scopes = builder.program().enclosing_scopes;
    enclosing_scopes.push_back(outer);
    return scopes_[scope] = enclosing_scopes.size() - 1;
}

Type scalar_type(const llvm::Type* type) {
    switch (type->getTypeID()) {
    case llvm::Type::IntegerTyID:
        return language::integer_of_bits(type->getIntegerBitWidth());
    case llvm::Type::HalfTyID:
        return Type::f16;
    case llvm::Type::FloatTyID:
        return Type::f32;
    case llvm::Type::DoubleTyID:
        return Type::f64;
    case llvm::Type::PointerTyID:
        return Type::pointer;
    case llvm::Type::TargetExtTyID:
        if (type->getTargetExtName() == "spirv.Event") {
            return Type::i64;
        }
        // An image is the number of its parameter.
        if (type->getTargetExtName() == "spirv.Image" || type->getTargetExtName() == "spirv.Sampler") {
            return Type::i32;
        }
        throw Error("pipes and device queues are not supported: pass the data in a buffer");
    default:
        throw Error(fmt::format("floats such as {} are not supported: use half, float or double",
                                type->isBFloatTy() ? "bfloat16" : "__float128"));
    }
}

} // namespace stagesim::isa::translation
