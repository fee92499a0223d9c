#include "isa/export/syntax.hpp"

#include "isa/program/builder.hpp"
#include "isa/program/evaluate.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::isa::exporting {
namespace {

constexpr std::pair<std::string_view, std::string_view> snippets[] = {
#include "snippets.inc"
};

bool is_reserved(const std::string& name) {
    static const std::string words = [] {
        std::string text = " " + std::string(snippet("reserved_words.txt"));
        std::ranges::replace(text, '\n', ' ');
        return text;
    }();
    const bool is_function = std::ranges::any_of(opcode_table, [&](const OpcodeInfo& opcode) {
        if (has_trait(static_cast<Opcode>(&opcode - opcode_table.data()), Trait::packed)) {
            return opcode.name == name;
        }
        return takes_floats(opcode.domain) &&
               (opcode.mnemonic == name || std::string(opcode.mnemonic) + "f" == name);
    });
    return is_function || words.find(" " + name + " ") != std::string::npos;
}

std::string float_literal(Type type, double value) {
    if (!std::isfinite(value)) {
        return fmt::format("{}{}", std::signbit(value) ? "-" : "", std::isnan(value) ? "NAN" : "INFINITY");
    }
    std::string text =
        type == Type::f64 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
    if (text.find_first_of(".e") == std::string::npos) {
        text += ".0";
    }
    return type == Type::f64 ? text : text + "f";
}

} // namespace

std::string_view snippet(std::string_view name) {
    const std::string path = "snippets/" + std::string(name);
    return std::ranges::find(snippets, path, [](const auto& file) { return file.first; })->second;
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char character : text) {
        if (character == '\n') {
            literal += "\\n";
        } else if (character < ' ' || character > '~') {
            literal += fmt::format("\\{:03o}", static_cast<unsigned char>(character));
        } else {
            literal +=
                character == '"' || character == '\\' ? std::string{'\\', character} : std::string{character};
        }
    }
    return literal + '"';
}

Term binary(const Term& left, std::string_view symbol, const Term& right, Precedence precedence,
            const CType& type) {
    // Few readers know how shifts and bit operators bind, so their operands always get parentheses.
    const bool is_obscure = precedence == Precedence::shift || precedence == Precedence::bits;
    const Precedence tighter =
        is_obscure ? Precedence::unary : static_cast<Precedence>(static_cast<int>(precedence) - 1);
    const bool chains = precedence <= Precedence::sum;
    const std::string first = left.within(chains ? precedence : tighter);
    return {.text = fmt::format("{} {} {}", first, symbol, right.within(tighter)),
            .precedence = precedence,
            .type = type,
            .left_operand = first};
}

std::string assignment(const std::string& place, const Term& value) {
    const bool has_short_form =
        value.precedence != Precedence::comparison && value.precedence <= Precedence::bits;
    if (!has_short_form || value.left_operand != place) {
        return fmt::format("{} = {};", place, value.text);
    }
    std::string text = value.text;
    return text.insert(text.find(' ', place.size() + 1), "=") + ";";
}

Term negation(const Term& condition) {
    if (condition.precedence == Precedence::unary && condition.text.starts_with('!')) {
        return {condition.text.substr(1), Precedence::unary, condition.type};
    }
    return {"!" + condition.within(Precedence::unary), Precedence::unary, condition.type};
}

CType Syntax::element_type(const ElementType& element) {
    if (element.name == "event_t" && !is_cuda()) {
        return {.type = Type::i64, .opaque = "event_t", .opaque_bytes = element.bytes};
    }
    if (element.fields.empty()) {
        return {Type::i8};
    }
    const Field& first = element.fields.front();
    const auto count = static_cast<unsigned>(element.fields.size());
    if (first.type == Type::pointer && count == 1) {
        return {Type::i64, true};
    }
    if (count == 1 || element.name == isa::element_type(first.type, first.is_unsigned, count).name) {
        return {first.type, first.is_unsigned, count};
    }
    // Members are reached by their offsets, so only the size and the alignment matter.
    const std::string name = fmt::format("struct{}", element.bytes);
    const std::uint32_t alignment = std::min(element.bytes & -element.bytes, 8U);
    const std::string word =
        name_of({static_cast<Type>(static_cast<int>(Type::i8) + std::countr_zero(alignment)), true});
    need(fmt::format("typedef struct {{ {} words[{}]; }} {};\n", word, element.bytes / alignment, name));
    return {.opaque = name, .opaque_bytes = element.bytes};
}

bool Syntax::is_built_in_vector(const CType& type) const {
    // CUDA's float3 has no padding, and its vectors end at four components.
    return !is_cuda() || ((type.components == 2 || type.components == 4) && type.type != Type::f16);
}

std::string Syntax::name_of(const CType& type) {
    if (!type.opaque.empty()) {
        return type.opaque;
    }
    if (type.type == Type::f16) {
        need(
            std::string(pick("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", "#include <cuda_fp16.h>\n")));
    }
    if (type.type == Type::f64 && !is_cuda()) {
        need("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    }
    if (!is_built_in_vector(type) && type.components > 1) {
        need_snippet("vec.cuh");
        return fmt::format("vec<{}, {}>", name_of(type.scalar()), type.components);
    }
    if (!is_cuda() || type.components > 1) {
        return isa::element_type(type.type, type.is_unsigned, type.components).name;
    }
    static constexpr std::array plain{"bool",   "signed char", "short",  "int",  "long long",
                                      "__half", "float",       "double", "char*"};
    static constexpr std::array without_sign{"bool", "unsigned char", "unsigned short", "unsigned",
                                             "unsigned long long"};
    const auto index = static_cast<unsigned>(type.type);
    return type.is_unsigned ? without_sign.at(index) : plain.at(index);
}

std::string_view Syntax::qualifier(Space space) const {
    static constexpr std::array qualifiers{"", "__global ", "__constant ", "__local ", "__private "};
    return is_cuda() ? "" : qualifiers[static_cast<unsigned>(space)];
}

std::string Syntax::pointer_to(const Target& target) {
    needs_opencl_3 = needs_opencl_3 || target.space == Space::generic;
    const bool says_const = target.is_const && (is_cuda() || target.space != Space::constant);
    return fmt::format("{}{}{}*", qualifier(target.space), says_const ? "const " : "",
                       name_of(target.element));
}

std::string Syntax::type_of(const Term& term) {
    return term.type.type == Type::pointer ? pointer_to(term.target) : name_of(term.type);
}

std::string Syntax::component(const CType& vector, unsigned index) const {
    if (!is_built_in_vector(vector)) {
        return fmt::format(".s[{}]", index);
    }
    return vector.components <= 4 ? fmt::format(".{}", "xyzw"[index]) : fmt::format(".s{:x}", index);
}

std::string Syntax::vector_of(const CType& type, const std::vector<std::string>& components) {
    const std::string_view form = is_built_in_vector(type) ? pick("({})({})", "make_{}({})") : "{}{{{{{}}}}}";
    return fmt::format(fmt::runtime(form), name_of(type), fmt::join(components, ", "));
}

Term Syntax::literal(const CType& type, std::uint64_t bits) {
    std::string text;
    bool needs_cast = size_of(type.type) < sizeof(std::int32_t) && type.type != Type::predicate;
    if (type.type == Type::predicate) {
        text = bits != 0 ? "true" : "false";
    } else if (is_float(type.type)) {
        text = float_literal(type.type, float_value(type.type, bits));
        needs_cast = needs_cast || (type.type == Type::f64 && !std::isfinite(float_value(type.type, bits)));
    } else {
        const std::string_view suffix = type.type == Type::i64 ? pick("L", "LL") : "";
        // C reads the most negative number as the negation of one that is too large.
        const bool is_most_negative = !type.is_unsigned && bits == (value_mask(type.type) >> 1U) + 1;
        needs_cast = needs_cast || is_most_negative;
        text = type.is_unsigned || is_most_negative
                   ? fmt::format("{}U{}", bits, suffix)
                   : fmt::format("{}{}", sign_extend(bits, type.type), suffix);
    }
    if (needs_cast) {
        text = fmt::format("({}){}", name_of(type), text);
    }
    return {text, needs_cast || text.starts_with('-') ? Precedence::unary : Precedence::primary, type, bits};
}

Term Syntax::cast(const Term& term, const CType& type) {
    if (term.type == type) {
        return term;
    }
    if (term.constant && term.type.type == type.type) {
        return literal(type, *term.constant);
    }
    // A change of sign takes the place of the cast before it: (long)(ulong)x is (long)x.
    const bool replaces_cast = term.type.type == type.type && !term.cast_operand.empty();
    const std::string operand = replaces_cast ? term.cast_operand : term.within(Precedence::unary);
    return {.text = fmt::format("({}){}", name_of(type), operand),
            .precedence = Precedence::unary,
            .type = type,
            .cast_operand = is_integer(term.type.type) && is_integer(type.type) ? operand : ""};
}

Term Syntax::with_sign(const Term& term, bool is_unsigned) {
    const bool has_sign =
        is_integer(term.type.type) && term.type.type != Type::predicate && term.type.opaque.empty();
    return has_sign ? cast(term, {term.type.type, is_unsigned}) : term;
}

std::string Syntax::new_name(std::string_view wanted) {
    std::string stem(wanted);
    std::ranges::replace_if(stem, [](unsigned char character) { return std::isalnum(character) == 0; }, '_');
    if (stem.empty() || std::isalpha(static_cast<unsigned char>(stem.front())) == 0) {
        stem.insert(0, "v");
    }
    if (is_reserved(stem)) {
        stem += '_';
    }
    std::string name = stem;
    // After a few tries, jump ahead, so that a long unrolled kernel does not retry every number for each
    // name.
    for (std::size_t tries = 1; !names_.insert(name).second; ++tries) {
        constexpr std::size_t tidy_tries = 32;
        name = fmt::format("{}_{}", stem, tries < tidy_tries ? tries + 1 : names_.size() + tries);
    }
    return name;
}

void Syntax::need_snippet(std::string_view name) {
    need(std::string(snippet(name)));
}

void Syntax::need(std::string text) {
    if (std::ranges::find(preamble_, text) == preamble_.end()) {
        preamble_.push_back(std::move(text));
    }
}

} // namespace stagesim::isa::exporting
