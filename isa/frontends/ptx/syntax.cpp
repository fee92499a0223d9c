#include "isa/frontends/ptx/syntax.hpp"

#include "isa/frontends/ptx/lexer.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace stagesim::isa::ptx {
namespace {

constexpr unsigned deepest_expression = 64;
constexpr std::uint64_t most_numbered_registers = 1024;
constexpr std::uint64_t warp_size = 32;

template <class Number, class... Base>
Number read_digits(std::string_view digits, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
    if (error != std::errc{} || end != digits.data() + digits.size()) {
        throw Error(fmt::format("inline PTX: '{}' is not a number", digits));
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

class Parser {
public:
    explicit Parser(std::string_view text) : lexer_(text) {}

    Fragment fragment() {
        while (!lexer_.peek().empty()) {
            if (lexer_.accept("{")) {
                fragment_.enclosing.push_back(braces_);
                braces_ = fragment_.enclosing.size() - 1;
            } else if (lexer_.accept("}")) {
                braces_ = fragment_.enclosing[braces_];
            } else if (!lexer_.accept(";")) {
                statement();
            }
        }
        return std::move(fragment_);
    }

private:
    template <class Content>
    void add(Content content) {
        Statement& added = fragment_.statements.emplace_back();
        added.braces = braces_;
        added.content.emplace<Content>(std::move(content));
    }

    void statement() {
        std::optional<Operand> guard;
        if (lexer_.accept("@")) {
            guard = named();
        }
        std::string spelling = word("an instruction");
        if (!guard && lexer_.accept(":")) {
            add(Label{std::move(spelling)});
            return;
        }
        while (lexer_.peek().starts_with('.')) {
            spelling += lexer_.next();
        }
        constexpr std::string_view declares = ".reg.";
        if (spelling.starts_with(declares)) {
            add(declaration(spelling.substr(declares.size())));
        } else if (spelling == ".pragma") {
            skip_statement();
        } else if (spelling.starts_with('.')) {
            throw Error(fmt::format("inline PTX: the directive '{}' is not supported", spelling));
        } else {
            add(Mnemonic{guard, std::move(spelling), operands()});
        }
        if (!at_end_of_statement()) {
            lexer_.fail("';'");
        }
    }

    bool at_end_of_statement() const { return lexer_.peek().empty() || lexer_.peek() == ";"; }

    void skip_statement() {
        while (!at_end_of_statement()) {
            lexer_.next();
        }
    }

    Declaration declaration(std::string type) {
        Declaration declared{.type = std::move(type)};
        do {
            const std::string name = word("a register's name");
            if (!lexer_.accept("<")) {
                declared.names.push_back(name);
                continue;
            }
            const std::uint64_t count = integer();
            lexer_.expect(">");
            if (count > most_numbered_registers) {
                throw Error(fmt::format("inline PTX: '{}<{}>' declares more than {} registers", name, count,
                                        most_numbered_registers));
            }
            for (std::uint64_t number = 0; number < count; ++number) {
                declared.names.push_back(name + std::to_string(number));
            }
        } while (lexer_.accept(","));
        return declared;
    }

    std::vector<Operand> operands() {
        std::vector<Operand> list;
        if (!at_end_of_statement()) {
            do {
                list.push_back(operand());
            } while (lexer_.accept(","));
        }
        return list;
    }

    Operand operand() {
        if (lexer_.accept("[")) {
            return address();
        }
        if (lexer_.accept("{")) {
            Operand vector{.kind = Operand::Kind::vector};
            do {
                vector.elements.push_back(scalar());
            } while (lexer_.accept(","));
            lexer_.expect("}");
            return vector;
        }
        Operand first = scalar();
        if (lexer_.accept("|")) {
            return {.kind = Operand::Kind::pair, .elements = {std::move(first), named()}};
        }
        return first;
    }

    Operand address() {
        Operand place{.kind = Operand::Kind::address};
        if (at_name()) {
            place.name = lexer_.next();
        }
        if (lexer_.peek() == ",") {
            throw Error("inline PTX: tensor, texture and surface addresses are not supported");
        }
        if (place.name.empty() || lexer_.peek() == "+" || lexer_.peek() == "-") {
            place.integer = integer();
        }
        lexer_.expect("]");
        return place;
    }

    bool at_name() const { return lexer_.at_word() && lexer_.peek() != "WARP_SZ"; }

    Operand scalar() { return at_name() || lexer_.peek() == "!" ? named() : constant(0, 0); }

    Operand named() {
        const bool is_negated = lexer_.accept("!");
        return {.name = word("a register"), .is_negated = is_negated};
    }

    std::string word(std::string_view wanted) {
        if (!lexer_.at_word()) {
            lexer_.fail(wanted);
        }
        return std::string(lexer_.next());
    }

    std::uint64_t integer() { return whole(constant(0, 0)); }

    static std::uint64_t whole(const Operand& number) {
        if (number.kind != Operand::Kind::integer) {
            throw Error(fmt::format("inline PTX: expected an integer, but found {}", number.real));
        }
        return number.integer;
    }

    /// An expression whose operators bind more tightly than `precedence`.
    Operand constant(unsigned precedence, unsigned depth) {
        Operand left = primary(depth);
        while (true) {
            const auto* binary = std::ranges::find(binary_operators, lexer_.peek(), &BinaryOperator::sign);
            if (binary == binary_operators.end() || binary->precedence <= precedence) {
                return left;
            }
            lexer_.next();
            const Operand right = constant(binary->precedence, depth + 1);
            left = integer_operand(binary->apply(whole(left), whole(right)));
        }
    }

    Operand primary(unsigned depth) {
        if (depth > deepest_expression) {
            throw Error("inline PTX: an expression is nested too deeply");
        }
        if (lexer_.accept("+")) {
            return primary(depth + 1);
        }
        if (lexer_.accept("-")) {
            Operand number = primary(depth + 1);
            number.integer = -number.integer;
            number.real = -number.real;
            return number;
        }
        if (lexer_.accept("~")) {
            return integer_operand(~whole(primary(depth + 1)));
        }
        if (lexer_.accept("(")) {
            Operand inner = constant(0, depth + 1);
            lexer_.expect(")");
            return inner;
        }
        if (lexer_.accept("WARP_SZ")) {
            return integer_operand(warp_size);
        }
        if (!lexer_.at_number()) {
            lexer_.fail("an operand");
        }
        return literal(lexer_.next());
    }

    Lexer lexer_;
    Fragment fragment_;
    BraceId braces_ = 0;
};

} // namespace

Fragment parse(std::string_view text) {
    return Parser(text).fragment();
}

} // namespace stagesim::isa::ptx
