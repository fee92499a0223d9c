#include "isa/frontends/dsl/kernel_body.hpp"

#include "isa/frontends/dsl/source_text.hpp"

namespace stagesim::dsl::detail {

LineRange body_at(std::span<const std::string> lines, std::uint32_t first) {
    int braces = 0;
    for (std::uint32_t line = first; line != 0 && line <= lines.size(); ++line) {
        for (const std::string_view token : tokens_of(lines[line - 1])) {
            if (token == ";" && braces == 0) {
                return {};
            }
            braces += token == "{" ? 1 : 0;
            if (token == "}" && --braces == 0) {
                return {first, line};
            }
        }
    }
    return {};
}

std::string_view plain_name(std::string_view signature) {
    const Tokens tokens = tokens_of(signature);
    for (std::size_t next = 1; next < tokens.size(); ++next) {
        // Clang's "void (anonymous namespace)::sum" has a space before its first bracket.
        const std::string_view before = tokens[next - 1];
        if (tokens[next] == "(" && before.end() == tokens[next].begin() && is_word_character(before.back())) {
            return before;
        }
    }
    return {};
}

std::uint32_t only_mention(std::span<const std::string> lines, LineRange body, std::string_view word) {
    std::uint32_t found = 0;
    for (std::uint32_t line = body.first; line <= body.last; ++line) {
        if (mentions(lines[line - 1], word)) {
            if (found != 0) {
                return 0;
            }
            found = line;
        }
    }
    return found;
}

std::size_t mentions_in_helpers(std::span<const std::string> lines, LineRange body, std::string_view word) {
    std::size_t count = 0;
    LineRange other_kernel;
    for (std::uint32_t line = 1; line <= lines.size(); ++line) {
        if (mentions(lines[line - 1], "STAGESIM_KERNEL")) {
            other_kernel = body_at(lines, line);
        }
        if (!body.contains(line) && !other_kernel.contains(line) && mentions(lines[line - 1], word)) {
            ++count;
        }
    }
    return count;
}

} // namespace stagesim::dsl::detail
