#include "isa/frontends/clang/language/printing.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <cstdio>

namespace stagesim::isa::language {
namespace {

/// What printf makes of a string under a specification such as "%-8s", escaped for use in a format.
std::string formatted_string(const std::string& specification, const std::string& text) {
    if (specification.find_first_not_of("%-.0123456789s") != std::string::npos) {
        throw Error("for a string literal, printf's %s takes a width or precision in digits");
    }
    constexpr std::size_t widest_field = 4096;
    std::string padded(text.size() + widest_field, '\0');
    std::snprintf(padded.data(), padded.size(), specification.c_str(), text.c_str());
    std::string escaped;
    for (const char character : std::string_view(padded.c_str())) {
        escaped.append(character == '%' ? 2 : 1, character);
    }
    return escaped;
}

} // namespace

Components translate_printf(Builder& builder, const Call& call) {
    if (call.arguments.empty() || !call.arguments.front().text) {
        throw Error("printf's format must be a string literal");
    }
    std::size_t next_argument = 1;
    const auto take_argument = [&]() -> const CallArgument& {
        if (next_argument == call.arguments.size()) {
            throw Error("printf has fewer arguments than its format asks for");
        }
        return call.arguments[next_argument++];
    };
    std::string format;
    Components values;
    const auto pass = [&](const CallArgument& argument) {
        if (argument.components.empty()) {
            throw Error("printf prints a string literal only with %s");
        }
        values.insert(values.end(), argument.components.begin(), argument.components.end());
    };
    for (std::string_view rest = *call.arguments.front().text; !rest.empty();) {
        const std::size_t end = rest.front() == '%' ? rest.find_first_of("%diouxXfFeEgGaAcsp", 1) : 0;
        if (end == std::string_view::npos) {
            throw Error("printf's format ends inside a conversion; write %% for a percent sign");
        }
        const std::string piece(rest.substr(0, end + 1));
        rest.remove_prefix(piece.size());
        if (piece.size() == 1 || piece.back() == '%') {
            format += piece;
            continue;
        }
        for (auto stars = std::ranges::count(piece, '*'); stars > 0; --stars) {
            pass(take_argument());
        }
        const CallArgument& argument = take_argument();
        if (piece.back() == 's' && argument.text &&
            (argument.components.empty() || piece.find('*') == std::string::npos)) {
            format += formatted_string(piece, *argument.text);
        } else {
            format += piece;
            pass(argument);
        }
    }
    builder.effect(Opcode::print, std::move(values), {.text = std::move(format)});
    return {Value::i32(0)};
}

} // namespace stagesim::isa::language
