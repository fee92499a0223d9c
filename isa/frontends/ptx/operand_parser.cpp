#include "isa/frontends/ptx/operand_parser.hpp"

#include "isa/program/matrix.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <fmt/format.h>

namespace stagesim::isa::ptx {
namespace {

constexpr unsigned deepest_expression = 64;

template <class Number, class... Base>
Number read_digits(std::string_view digits, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
    if (error != std::errc{} || end != digits.data() + digits.size()) {
        throw Error(fmt::format("'{}' is not a number", digits));
    }
    return value;
}

Operand integer_operand(std::uint64_t value) {
    return {.kind = Operand::Kind::integer, .integer = value};
}

Operand real_operand(double value) {
    return {.kind = Operand::Kind::real, .real = value};
}

Operand literal(std::string_view text) {
    if (text.ends_with('U')) {
        text.remove_suffix(1);
    }
    const std::string_view after_prefix = text.substr(std::min<std::size_t>(2, text.size()));
    switch (text.size() > 2 && text.front() == '0' ? text[1] : '0') {
    case 'f':
    case 'F':
        return real_operand(std::bit_cast<float>(read_digits<std::uint32_t>(after_prefix, 16)));
    case 'd':
    case 'D':
        return real_operand(std::bit_cast<double>(read_digits<std::uint64_t>(after_prefix, 16)));
    case 'x':
    case 'X':
        return integer_operand(read_digits<std::uint64_t>(after_prefix, 16));
    case 'b':
    case 'B':
        return integer_operand(read_digits<std::uint64_t>(after_prefix, 2));
    default:
        if (text.find_first_of(".eE") != std::string_view::npos) {
            return real_operand(read_digits<double>(text));
        }
        return integer_operand(read_digits<std::uint64_t>(text, text.front() == '0' ? 8 : 10));
    }
}

struct BinaryOperator {
    std::string_view sign;
    unsigned precedence;
    std::uint64_t (*apply)(std::uint64_t, std::uint64_t);
};

constexpr auto binary_operators = std::to_array<BinaryOperator>({
    {"|", 1,
     [](std::uint64_t a, std::uint64_t b) {
         return a | b;
     }},
    {"^", 2,
     [](std::uint64_t a, std::uint64_t b) {
         return a ^ b;
     }},
    {"&", 3,
     [](std::uint64_t a, std::uint64_t b) {
         return a & b;
     }},
    {"<<", 4,
     [](std::uint64_t a, std::uint64_t b) {
         return b < 64 ? a << b : 0;
     }},
    {">>", 4,
     [](std::uint64_t a, std::uint64_t b) {
         return b < 64 ? a >> b : 0;
     }},
    {"+", 5,
     [](std::uint64_t a, std::uint64_t b) {
         return a + b;
     }},
    {"-", 5,
     [](std::uint64_t a, std::uint64_t b) {
         return a - b;
     }},
    {"*", 6,
     [](std::uint64_t a, std::uint64_t b) {
         return a * b;
     }},
});

std::uint64_t whole(const Operand& number) {
    if (number.kind != Operand::Kind::integer) {
        throw Error(fmt::format("expected an integer, but found {}", number.real));
    }
    return number.integer;
}

} // namespace

Operand OperandParser::operand() {
    if (lexer.accept("[")) {
        return address();
    }
    if (lexer.accept("{")) {
        return {.kind = Operand::Kind::vector, .elements = scalars_up_to("}")};
    }
    Operand first = scalar();
    if (lexer.accept("|")) {
        return {.kind = Operand::Kind::pair, .elements = {std::move(first), named()}};
    }
    return first;
}

Operand OperandParser::list() {
    lexer.expect("(");
    return {.kind = Operand::Kind::vector,
            .elements = lexer.accept(")") ? std::vector<Operand>() : scalars_up_to(")")};
}

std::vector<Operand> OperandParser::scalars_up_to(std::string_view end) {
    std::vector<Operand> elements;
    do {
        elements.push_back(scalar());
    } while (lexer.accept(","));
    lexer.expect(end);
    return elements;
}

Operand OperandParser::address() {
    Operand place{.kind = Operand::Kind::address};
    if (at_name()) {
        place.name = lexer.next();
    }
    if (place.name.empty() || lexer.peek() == "+" || lexer.peek() == "-") {
        place.integer = integer();
    }
    if (lexer.accept(",")) {
        if (!lexer.accept("{")) {
            throw Error("texture and surface addresses are not supported");
        }
        place.elements = scalars_up_to("}");
    }
    lexer.expect("]");
    return place;
}

bool OperandParser::at_name() const {
    return lexer.at_word() && lexer.peek() != "WARP_SZ";
}

Operand OperandParser::scalar() {
    if (!at_name() && lexer.peek() != "!") {
        return constant(0, 0);
    }
    Operand name = named();
    if (name.name == "generic" && lexer.accept("(")) {
        name = named();
        lexer.expect(")");
    }
    if (lexer.peek() == "+") {
        name.integer = integer();
    }
    return name;
}

Operand OperandParser::named() {
    const bool is_negated = lexer.accept("!");
    return {.name = word("a register"), .is_negated = is_negated};
}

std::string OperandParser::word(std::string_view wanted) {
    if (!lexer.at_word()) {
        lexer.fail(wanted);
    }
    return std::string(lexer.next());
}

std::uint64_t OperandParser::integer() {
    return whole(constant(0, 0));
}

std::uint32_t OperandParser::plain_number() {
    if (!lexer.at_number()) {
        lexer.fail("a number");
    }
    return read_digits<std::uint32_t>(lexer.next());
}

Operand OperandParser::constant(unsigned precedence, unsigned depth) {
    Operand left = primary(depth);
    while (true) {
        const auto* binary = std::ranges::find(binary_operators, lexer.peek(), &BinaryOperator::sign);
        if (binary == binary_operators.end() || binary->precedence <= precedence) {
            return left;
        }
        lexer.next();
        const Operand right = constant(binary->precedence, depth + 1);
        left = integer_operand(binary->apply(whole(left), whole(right)));
    }
}

Operand OperandParser::primary(unsigned depth) {
    if (depth > deepest_expression) {
        throw Error("an expression is nested too deeply");
    }
    if (lexer.accept("+")) {
        return primary(depth + 1);
    }
    if (lexer.accept("-")) {
        Operand number = primary(depth + 1);
        number.integer = -number.integer;
        number.real = -number.real;
        return number;
    }
    if (lexer.accept("~")) {
        return integer_operand(~whole(primary(depth + 1)));
    }
    if (lexer.accept("(")) {
        Operand inner = constant(0, depth + 1);
        lexer.expect(")");
        return inner;
    }
    if (lexer.accept("WARP_SZ")) {
        return integer_operand(warp_lanes);
    }
    if (!lexer.at_number()) {
        lexer.fail("an operand");
    }
    return literal(lexer.next());
}

} // namespace stagesim::isa::ptx
