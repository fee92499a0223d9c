#pragma once

#include <map>
#include <string>
#include <vector>

// Rubrics and ranges state sizes and expected outputs as formulas, such as "sum(k, 0, n, a[i * n + k])".
// docs/reference/formulas.md lists the operators.
namespace stagesim::sim::inputs {

/// The names that a formula may use.
struct FormulaScope {
    std::map<std::string, double, std::less<>> numbers;
    std::map<std::string, std::vector<double>, std::less<>> buffers;
};

/// The values for i = 0, 1, ..., count - 1. Throws an Error that quotes the formula and names its fault.
std::vector<double> evaluate_each(std::string_view formula, const FormulaScope& scope, std::size_t count);

/// Throws such an Error if the formula cannot be read, or names what the scope lacks.
inline void check_formula(std::string_view formula, const FormulaScope& scope) {
    evaluate_each(formula, scope, 0);
}

/// As evaluate_each, for one value, which must be a whole number from 1 to `most`.
std::size_t evaluate_size(std::string_view formula, const FormulaScope& scope, std::size_t most);

} // namespace stagesim::sim::inputs
