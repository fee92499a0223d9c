#include "sim/inputs/formula.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <list>

namespace stagesim::sim::inputs {
namespace {

constexpr std::size_t longest_formula = 1000;
constexpr double most_terms = 1e8;

using Term = std::function<double()>;

struct Operation {
    std::string_view spelling;
    double (*apply)(double, double);
    /// Higher binds tighter.
    int precedence = 0;
};

/// A spelling comes before any that it begins with.
constexpr auto operators = std::to_array<Operation>({
    {"||", [](double a, double b) -> double { return a != 0 || b != 0; }, 1},
    {"&&", [](double a, double b) -> double { return a != 0 && b != 0; }, 2},
    {"==", [](double a, double b) -> double { return a == b; }, 3},
    {"!=", [](double a, double b) -> double { return a != b; }, 3},
    {"<=", [](double a, double b) -> double { return a <= b; }, 4},
    {">=", [](double a, double b) -> double { return a >= b; }, 4},
    {"<", [](double a, double b) -> double { return a < b; }, 4},
    {">", [](double a, double b) -> double { return a > b; }, 4},
    {"+", [](double a, double b) { return a + b; }, 5},
    {"-", [](double a, double b) { return a - b; }, 5},
    {"*", [](double a, double b) { return a * b; }, 6},
    {"//", [](double a, double b) { return std::floor(a / b); }, 6},
    {"/", [](double a, double b) { return a / b; }, 6},
    {"%", [](double a, double b) { return a - b * std::floor(a / b); }, 6},
});

constexpr auto functions = std::to_array<Operation>({
    {"min",
     [](double a, double b) {
         return std::min(a, b);
     }},
    {"max",
     [](double a, double b) {
         return std::max(a, b);
     }},
    {"pow",
     [](double a, double b) {
         return std::pow(a, b);
     }},
    {"ceil_div",
     [](double a, double b) {
         return std::ceil(a / b);
     }},
    {"round_up",
     [](double a, double b) {
         return std::ceil(a / b) * b;
     }},
});

Term constant(double value) {
    return [value] {
        return value;
    };
}

Term combine(const Operation& operation, Term left, Term right) {
    return [apply = operation.apply, left = std::move(left), right = std::move(right)] {
        return apply(left(), right());
    };
}

/// Turns the text into closures, which point into the parser and the scope.
class FormulaParser {
public:
    FormulaParser(std::string_view text, const FormulaScope& scope) : rest_(text), scope_(scope) {}

    std::vector<double> evaluate(std::size_t count) {
        if (rest_.size() > longest_formula) {
            throw Error(fmt::format("it has over {} characters", longest_formula));
        }
        double& position = declare("i");
        const Term whole = conditional();
        skip_blanks();
        if (!rest_.empty()) {
            refuse("an operator");
        }
        std::vector<double> values(count);
        for (double& value : values) {
            value = whole();
            if (!std::isfinite(value)) {
                throw Error(fmt::format("it has no finite value for i = {}", position));
            }
            ++position;
        }
        return values;
    }

private:
    struct Counter {
        std::string_view name;
        double value = 0;
    };

    double& declare(std::string_view name) { return counters_.emplace_front(Counter{name}).value; }

    [[noreturn]] void refuse(std::string_view wanted) const {
        throw Error(rest_.empty() ? fmt::format("{} is missing at its end", wanted)
                                  : fmt::format("{} is missing before '{}'", wanted, rest_));
    }

    void skip_blanks() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    bool accept(std::string_view token) {
        skip_blanks();
        const bool is_next = rest_.starts_with(token);
        rest_.remove_prefix(is_next ? token.size() : 0);
        return is_next;
    }

    void expect(std::string_view token) {
        if (!accept(token)) {
            refuse(fmt::format("'{}'", token));
        }
    }

    std::string_view name_before(std::string_view token) {
        skip_blanks();
        const auto is_letter = [](unsigned char letter) {
            return std::isalnum(letter) != 0 || letter == '_';
        };
        const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
        if (name.empty()) {
            refuse("a number or a name");
        }
        rest_.remove_prefix(name.size());
        expect(token);
        return name;
    }

    Term term_before(std::string_view token) {
        Term term = conditional();
        expect(token);
        return term;
    }

    Term conditional() {
        Term condition = binary(1);
        if (!accept("?")) {
            return condition;
        }
        Term chosen = term_before(":");
        return [condition = std::move(condition), chosen = std::move(chosen), other = conditional()] {
            return condition() != 0 ? chosen() : other();
        };
    }

    Term binary(int least_precedence) {
        Term left = primary();
        while (true) {
            skip_blanks();
            const auto next = std::ranges::find_if(
                operators, [&](const Operation& operation) { return rest_.starts_with(operation.spelling); });
            if (next == operators.end() || next->precedence < least_precedence) {
                return left;
            }
            expect(next->spelling);
            left = combine(*next, std::move(left), binary(next->precedence + 1));
        }
    }

    Term primary() {
        if (accept("(")) {
            return term_before(")");
        }
        if (accept("-")) {
            return [operand = primary()] {
                return -operand();
            };
        }
        if (!rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_.front())) != 0) {
            double number = 0;
            const char* const end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number).ptr;
            rest_.remove_prefix(end - rest_.data());
            return constant(number);
        }
        const std::string_view name = name_before("");
        if (accept("(")) {
            return call(name);
        }
        return accept("[") ? element(name) : number(name);
    }

    Term number(std::string_view name) const {
        if (const auto counter = std::ranges::find(counters_, name, &Counter::name);
            counter != counters_.end()) {
            return [value = &counter->value] {
                return *value;
            };
        }
        const auto found = scope_.numbers.find(name);
        if (found == scope_.numbers.end()) {
            throw Error(fmt::format("there is no number named '{}'", name));
        }
        return constant(found->second);
    }

    Term element(std::string_view name) {
        const auto found = scope_.buffers.find(name);
        if (found == scope_.buffers.end()) {
            throw Error(fmt::format("no buffer named '{}' can be read here", name));
        }
        return [name, values = &found->second, index = term_before("]")] {
            const double position = index();
            if (position < 0 || position >= static_cast<double>(values->size()) ||
                position != std::floor(position)) {
                throw Error(fmt::format("it reads {}[{}], of {} elements", name, position, values->size()));
            }
            return (*values)[static_cast<std::size_t>(position)];
        };
    }

    Term call(std::string_view name) {
        if (name == "sum") {
            return sum();
        }
        if (name == "abs") {
            return [operand = term_before(")")] {
                return std::abs(operand());
            };
        }
        const auto function = std::ranges::find(functions, name, &Operation::spelling);
        if (function == functions.end()) {
            throw Error(fmt::format("there is no function named '{}'", name));
        }
        Term first = term_before(",");
        return combine(*function, std::move(first), term_before(")"));
    }

    /// sum(k, begin, end, term)
    Term sum() {
        const std::string_view name = name_before(",");
        Term begin = term_before(",");
        Term end = term_before(",");
        double& counter = declare(name);
        Term term = term_before(")");
        std::ranges::find(counters_, name, &Counter::name)->name = {};
        return [this, &counter, begin = std::move(begin), end = std::move(end), term = std::move(term)] {
            const double last = end();
            double total = 0;
            // NOLINTNEXTLINE(bugprone-float-loop-counter): all numbers of a formula are doubles.
            for (counter = begin(); counter < last; ++counter) {
                total += term();
                if (++terms_added_ > most_terms) {
                    throw Error(fmt::format("its sums have over {} terms", most_terms));
                }
            }
            return total;
        };
    }

    std::string_view rest_;
    const FormulaScope& scope_;
    /// Innermost first. One that has gone out of scope has no name.
    std::list<Counter> counters_;
    double terms_added_ = 0;
};

} // namespace

std::vector<double> evaluate_each(std::string_view formula, const FormulaScope& scope, std::size_t count) {
    try {
        return FormulaParser(formula, scope).evaluate(count);
    } catch (const Error& error) {
        throw Error(
            fmt::format("in the formula \"{}\", {}", formula.substr(0, longest_formula), error.what()));
    }
}

std::size_t evaluate_size(std::string_view formula, const FormulaScope& scope, std::size_t most) {
    const double size = evaluate_each(formula, scope, 1).front();
    if (size < 1 || size > static_cast<double>(most) || size != std::floor(size)) {
        throw Error(fmt::format("the size \"{}\" is {}, and must be a whole number from 1 to {}", formula,
                                size, most));
    }
    return static_cast<std::size_t>(size);
}

} // namespace stagesim::sim::inputs
