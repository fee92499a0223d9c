#pragma once

#include <clang/Basic/SourceLocation.h>
#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/StringRef.h>
#include <span>
#include <vector>

// Cuts a preprocessed file into declarations by its tokens alone, since Clang's syntax tree does not say
// where a declaration with an error begins and ends.
namespace stagesim::isa::compiler {

struct SeenToken {
    clang::tok::TokenKind kind;
    clang::SourceLocation location;
    /// Empty unless it is an identifier.
    llvm::StringRef name;
};

/// Positions in the list of tokens. `end` is past the last.
struct TokenRange {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool contains(std::size_t position) const { return begin <= position && position < end; }
};

/// A declaration at file or namespace scope.
struct Declaration {
    TokenRange tokens;
    /// The first name that it declares, unqualified. Every operator is called "operator".
    llvm::StringRef name;
    bool is_function = false;
    bool is_template = false;
    bool is_in_namespace = false;
    bool is_kernel = false;
    /// It is `__device__` or `constexpr`.
    bool is_for_device = false;
    /// It is false if the file ends within it, as after a missing brace.
    bool is_complete = false;
};

std::vector<Declaration> outline(std::span<const SeenToken> tokens);

/// The member initialisers and the body of the function whose name stands at this position.
TokenRange body_after(std::span<const SeenToken> tokens, std::size_t name);

} // namespace stagesim::isa::compiler
