#include "isa/frontends/clang/cuda/calls.hpp"
#include "isa/frontends/ptx/emitter.hpp"
#include "isa/frontends/ptx/translate.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>

namespace stagesim::isa::cuda {
namespace {

constexpr const char* not_in_register =
    "inline PTX: an operand must be a number or a pointer, passed in a register";

std::optional<std::size_t> leading_number(std::string_view text) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} ? std::optional(number) : std::nullopt;
}

/// An `asm` statement's operands, as PTX sees them.
struct Operands {
    /// The text that replaces each operand: a name, or the number itself for the constraint "n".
    std::vector<std::string> spellings;
    ptx::Bindings bindings;
    language::Components results;

    void bind(Value value, bool is_output) {
        spellings.push_back(fmt::format("%{}", spellings.size()));
        bindings[spellings.back()] = {value, is_output};
    }
};

Operands bind_operands(Builder& builder, const language::Assembly& assembly) {
    Operands operands;
    for (const Type type : assembly.result_types) {
        operands.results.push_back(builder.program().add_register(type));
        operands.bind(operands.results.back(), true);
    }
    ptx::Emitter emitter(builder);
    std::istringstream constraints(assembly.constraints);
    auto input = assembly.inputs.begin();
    for (std::string constraint; std::getline(constraints, constraint, ',');) {
        const bool is_in_memory = constraint.find('*') != std::string::npos;
        if (!is_in_memory && (constraint.starts_with('=') || constraint.starts_with('~'))) {
            continue;
        }
        if (is_in_memory || input == assembly.inputs.end()) {
            throw Error(not_in_register);
        }
        const Value value = *input++;
        if (const auto tied = leading_number(constraint); tied && *tied < operands.results.size()) {
            emitter.convert_into(operands.results[*tied], value);
            operands.bind(operands.results[*tied], true);
        } else if (value.is_immediate() && is_integer(value.type) &&
                   (constraint == "n" || constraint == "i")) {
            const bool is_negative = value.type != Type::predicate && sign_extend(value.bits, value.type) < 0;
            operands.spellings.push_back(is_negative ? std::to_string(sign_extend(value.bits, value.type))
                                                     : std::to_string(value.bits));
        } else {
            operands.bind(value, false);
        }
    }
    if (input != assembly.inputs.end()) {
        throw Error(not_in_register);
    }
    return operands;
}

/// Undoes LLVM's escapes: `$$`, `$1`, `${1:modifier}` and `${:uid}`.
std::string expand(std::string_view text, const std::vector<std::string>& spellings) {
    std::string expanded;
    for (std::size_t dollar = text.find('$'); dollar != std::string_view::npos; dollar = text.find('$')) {
        expanded += text.substr(0, dollar);
        text.remove_prefix(dollar + 1);
        if (text.starts_with('$')) {
            expanded += '$';
            text.remove_prefix(1);
            continue;
        }
        const bool is_braced = text.starts_with('{');
        const std::optional<std::size_t> number = leading_number(text.substr(is_braced ? 1 : 0));
        const std::size_t end = is_braced ? text.find('}') + 1 : text.find_first_not_of("0123456789");
        // Labels are local to their `asm` statement here, so `${:uid}` can expand to any number.
        expanded += number && *number < spellings.size() ? spellings[*number] : "0";
        text.remove_prefix(std::min(end, text.size()));
    }
    expanded += text;
    // In a statement without operands, Clang leaves `%%` as it is.
    const auto repeats = std::ranges::unique(expanded, [](char a, char b) { return a == '%' && b == '%'; });
    expanded.erase(repeats.begin(), repeats.end());
    return expanded;
}

} // namespace

language::Components translate_inline_ptx(Builder& builder, const language::Assembly& assembly) {
    const Operands operands = bind_operands(builder, assembly);
    ptx::translate(builder, expand(assembly.text, operands.spellings), operands.bindings);
    return operands.results;
}

} // namespace stagesim::isa::cuda
