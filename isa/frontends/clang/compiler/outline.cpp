#include "isa/frontends/clang/compiler/outline.hpp"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>

namespace stagesim::isa::compiler {
namespace {

namespace tok = clang::tok;

class TokenCursor {
public:
    TokenCursor(std::span<const SeenToken> tokens, std::size_t start) : tokens_(tokens), position_(start) {}

    std::size_t position() const { return position_; }
    bool is_at_end() const { return position_ >= tokens_.size(); }
    tok::TokenKind kind(std::size_t ahead = 0) const {
        return position_ + ahead < tokens_.size() ? tokens_[position_ + ahead].kind : tok::eof;
    }
    bool is_at(std::initializer_list<tok::TokenKind> kinds) const {
        return llvm::is_contained(kinds, kind());
    }

    /// Moves past one token, or past a whole pair of brackets, and returns what it passed.
    std::span<const SeenToken> step() {
        const std::size_t start = position_;
        const tok::TokenKind opening = kind();
        const tok::TokenKind closing = closing_of(opening);
        int depth = 0;
        while (!is_at_end() && (position_ == start || depth > 0)) {
            depth += static_cast<int>(kind() == opening) - static_cast<int>(kind() == closing);
            ++position_;
        }
        is_cut_off_ = is_cut_off_ || depth > 0;
        return tokens_.subspan(start, position_ - start);
    }

    void step_to(std::initializer_list<tok::TokenKind> kinds) {
        while (!is_at_end() && !is_at(kinds)) {
            step();
        }
    }

    /// Moves to the end of a function's definition or declaration. Braces that another pair or a comma
    /// follows belong to a member's initialiser.
    void step_past_function() {
        do {
            step_to({tok::l_brace, tok::semi, tok::r_brace});
            if (kind() == tok::r_brace || step().empty() || tokens_[position_ - 1].kind == tok::semi) {
                return;
            }
        } while (is_at({tok::comma, tok::l_brace, tok::kw_catch}));
    }

    /// Whether the file ended within a pair of brackets.
    bool is_cut_off() const { return is_cut_off_; }

private:
    static tok::TokenKind closing_of(tok::TokenKind opening) {
        switch (opening) {
        case tok::l_paren:
            return tok::r_paren;
        case tok::l_square:
            return tok::r_square;
        case tok::l_brace:
            return tok::r_brace;
        default:
            return opening;
        }
    }

    std::span<const SeenToken> tokens_;
    std::size_t position_;
    bool is_cut_off_ = false;
};

int change_in_angle_brackets(tok::TokenKind kind) {
    switch (kind) {
    case tok::less:
        return 1;
    case tok::greater:
        return -1;
    case tok::greatergreater:
        return -2;
    case tok::greatergreatergreater:
        return -3;
    default:
        return 0;
    }
}

void read_attributes(std::span<const SeenToken> attributes, Declaration& declaration) {
    for (const SeenToken& token : attributes) {
        declaration.is_kernel = declaration.is_kernel || token.name == "global";
        declaration.is_for_device = declaration.is_for_device || token.name == "device";
    }
}

/// Reads up to the token that follows the declared name.
void read_head(TokenCursor& cursor, Declaration& declaration) {
    int angle_brackets = 0;
    while (!cursor.is_at({tok::semi, tok::l_brace, tok::r_brace, tok::eof})) {
        const tok::TokenKind kind = cursor.kind();
        const bool is_standard_attribute = kind == tok::l_square && cursor.kind(1) == tok::l_square;
        if (angle_brackets <= 0 && !is_standard_attribute &&
            cursor.is_at(
                {tok::l_paren, tok::kw_operator, tok::equal, tok::l_square, tok::comma, tok::colon})) {
            declaration.is_function = cursor.is_at({tok::l_paren, tok::kw_operator});
            declaration.name = kind == tok::kw_operator ? "operator" : declaration.name;
            return;
        }
        const SeenToken& token = cursor.step().front();
        angle_brackets += change_in_angle_brackets(kind);
        if (kind == tok::kw___attribute) {
            read_attributes(cursor.step(), declaration);
        } else if (kind == tok::kw___declspec || kind == tok::kw_alignas || kind == tok::kw_decltype) {
            cursor.step();
        } else if (kind == tok::kw_template) {
            declaration.is_template = true;
        } else if (kind == tok::kw_constexpr || kind == tok::kw_consteval) {
            declaration.is_for_device = true;
        } else if (kind == tok::identifier && angle_brackets <= 0 && token.name != "final") {
            declaration.name = token.name;
        }
    }
}

Declaration read_declaration(TokenCursor& cursor) {
    Declaration declaration{.tokens = {.begin = cursor.position()}};
    read_head(cursor, declaration);
    if (declaration.is_function) {
        cursor.step_past_function();
    } else {
        cursor.step_to({tok::semi, tok::r_brace});
        if (cursor.kind() == tok::semi) {
            cursor.step();
        }
    }
    declaration.tokens.end = cursor.position();
    declaration.is_complete = !cursor.is_cut_off();
    return declaration;
}

/// Moves into the braces of a namespace or of `extern "C"`, if one starts here.
bool enter_scope(std::span<const SeenToken> tokens, TokenCursor& cursor) {
    const bool is_namespace = cursor.kind(cursor.kind() == tok::kw_inline ? 1 : 0) == tok::kw_namespace;
    const bool is_linkage = cursor.kind() == tok::kw_extern && cursor.kind(2) == tok::l_brace;
    if (!is_namespace && !is_linkage) {
        return false;
    }
    TokenCursor ahead = cursor;
    ahead.step_to({tok::l_brace, tok::semi});
    if (ahead.kind() != tok::l_brace) {
        return false;
    }
    cursor = TokenCursor(tokens, ahead.position() + 1);
    return true;
}

} // namespace

std::vector<Declaration> outline(std::span<const SeenToken> tokens) {
    std::vector<Declaration> declarations;
    // The first token of each scope that is open.
    std::vector<tok::TokenKind> scopes;
    for (TokenCursor cursor(tokens, 0); !cursor.is_at_end();) {
        const tok::TokenKind first = cursor.kind();
        if (first == tok::r_brace) {
            cursor.step();
            scopes.resize(std::max<std::size_t>(scopes.size(), 1) - 1);
        } else if (enter_scope(tokens, cursor)) {
            scopes.push_back(first);
        } else {
            declarations.push_back(read_declaration(cursor));
            declarations.back().is_in_namespace =
                llvm::any_of(scopes, [](tok::TokenKind scope) { return scope != tok::kw_extern; });
        }
    }
    return declarations;
}

TokenRange body_after(std::span<const SeenToken> tokens, std::size_t name) {
    TokenCursor cursor(tokens, name);
    cursor.step_to({tok::colon, tok::l_brace});
    const std::size_t begin = cursor.position();
    cursor.step_past_function();
    return {begin, cursor.is_cut_off() ? begin : cursor.position()};
}

} // namespace stagesim::isa::compiler
