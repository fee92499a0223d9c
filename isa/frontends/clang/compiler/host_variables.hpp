#pragma once

#include "isa/frontends/clang/compiler/compiler.hpp"

#include <memory>
#include <set>
#include <string>

namespace clang {
class ASTConsumer;
class CodeGenerator;
class Token;
} // namespace clang

namespace stagesim::isa::compiler {

/// Finds the variables in device memory that get their values from the host: those that host code may write,
/// and each `__constant__` without an initialiser. It also lists all that are declared `__constant__`.
class HostVariableFinder {
public:
    explicit HostVariableFinder(Compilation& compilation) : compilation_(compilation) {}

    /// The consumer must run before the generator. With `are_bodies_skipped` there is no syntax tree of the
    /// host's functions, so it relies on what `see` has found.
    std::unique_ptr<clang::ASTConsumer> make_consumer(clang::CodeGenerator& generator,
                                                      bool are_bodies_skipped);
    /// Takes each token on its way to the parser, and notes the symbols that the runtime's calls name.
    void see(const clang::Token& token);

private:
    Compilation& compilation_;
    std::set<std::string> names_in_calls_;
    /// Within such a call: the arguments still to come before the symbol, or else -1.
    int arguments_to_skip_ = -1;
    int depth_ = 0;
};

} // namespace stagesim::isa::compiler
