#include "sim/inputs/formula.hpp"
#include "tests/support/catch.hpp"

namespace stagesim::tests {
namespace {

const sim::inputs::FormulaScope& scope() {
    static const sim::inputs::FormulaScope names{{{"n", 3}}, {{"a", {5, 7, 11}}}};
    return names;
}

TEST_CASE("formulas have the values worked out by hand") {
    const auto [formula, values] = GENERATE(table<std::string, std::vector<double>>({
        {"1 + 2 * i - 4 / 8", {0.5, 2.5, 4.5}},
        {"10 - 3 - i", {7, 6, 5}},
        {"(i - 1) // 2 * 10 + (i - 1) % 2", {-9, 0, 1}},
        {"i > 0 && i != 2 || n < 3", {0, 1, 0}},
        {"i == 0 ? -1 : i == 1 ? a[i - 1] : abs(-a[i])", {-1, 5, 11}},
        {"sum(k, 0, i + 1, sum(j, 0, k, a[j]))", {0, 5, 17}},
        {"round_up(a[i], 4) + ceil_div(i, 2)", {8, 9, 13}},
        {"min(i, 1) + max(i, 1) + pow(2, i)", {2, 4, 7}},
    }));
    CHECK(sim::inputs::evaluate_each(formula, scope(), 3) == values);
}

TEST_CASE("a faulty formula is refused with its fault") {
    const auto [formula, complaint] = GENERATE(table<std::string, std::string>({
        {"a[i + 1]", "reads a[3], of 3 elements"},
        {"a[1 / 2]", "reads a[0.5]"},
        {"b[i]", "no buffer named 'b'"},
        {"sum(k, 0, 2, k) + k", "no number named 'k'"},
        {"1 / i", "no finite value for i = 0"},
        {"(1 + 2", "')' is missing at its end"},
        {"2 n", "an operator is missing before 'n'"},
        {"root(2, 3)", "no function named 'root'"},
        {std::string(5000, '('), "over 1000 characters"},
    }));
    CHECK_THROWS_WITH(sim::inputs::evaluate_each(formula, scope(), 3), ContainsSubstring(complaint));
}

} // namespace
} // namespace stagesim::tests
