#pragma once

#include "isa/frontends/clang/compiler/compiler.hpp"
#include "isa/frontends/clang/flattening/scopes.hpp"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <map>
#include <unordered_map>

namespace stagesim::isa::translation {

/// What the parts of one kernel's translation share: the program so far, and what LLVM's values became in it.
class Context {
public:
    Context(Program& program, const compiler::Compilation& compilation,
            const language::Language& source_language);

    Builder builder;
    const language::Language& language;
    const llvm::DataLayout& layout;

    /// An operand's scalars. Arrays are declared, and undefined values made, where they are first needed.
    language::Components components(const llvm::Value* value);
    Value scalar(const llvm::Value* value) { return components(value).at(0); }
    void define(const llvm::Value* value, language::Components components) {
        values_[value] = std::move(components);
    }

    /// The types of a value's scalars.
    std::vector<Type> types(llvm::Type* type) const;
    Space space(const llvm::Value* pointer) const;
    bool is_declared_constant(const std::string& symbol) const {
        return compilation_.symbols_declared_constant.contains(symbol);
    }
    const std::vector<compiler::OmittedCode>& omitted() const { return compilation_.omitted; }
    bool is_set_by_host(const std::string& symbol) const {
        return compilation_.symbols_set_by_host.contains(symbol);
    }

    /// The location in the user's files. Library code gets its caller's location, or nothing if no user code
    /// called it.
    std::optional<LocationId> locate(const llvm::DILocation* place);
    std::optional<LocationId> locate(llvm::StringRef path, Location location);
    /// Gives the instructions emitted next the location of this LLVM instruction, if it has one.
    void set_location(const llvm::Instruction& instruction);
    /// The scope's number in the program, which it gets when it is first asked for.
    LexicalScopeId number_of(const flattening::SourceScope& scope);

private:
    language::Components constant_components(const llvm::Constant& constant);

    const compiler::Compilation& compilation_;
    std::unordered_map<const llvm::Value*, language::Components> values_;
    std::unordered_map<const llvm::DILocation*, std::optional<LocationId>> locations_;
    std::map<flattening::SourceScope, LexicalScopeId> scopes_;
};

/// The register type of one of LLVM's scalars. Throws an Error if there is none.
Type scalar_type(const llvm::Type* type);

} // namespace stagesim::isa::translation
