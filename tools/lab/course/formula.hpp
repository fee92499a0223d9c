#pragma once

#include <map>
#include <string>
#include <vector>

// A rubric states sizes and expected outputs as formulas, such as "sum(k, 0, n, a[i * n + k])". So it needs
// no kernel to compare with, and gives none away. docs/guides/teachers.md lists the operators.
namespace stagesim::tools::course {

/// The names that a formula may use.
struct FormulaScope {
    std::map<std::string, double, std::less<>> numbers;
    std::map<std::string, std::vector<double>, std::less<>> buffers;
};

/// The values for i = 0, 1, ..., count - 1. Throws an Error that quotes the formula and names its fault.
std::vector<double> evaluate_each(std::string_view formula, const FormulaScope& scope, std::size_t count);

/// The same for one value, which must be a whole number from 1 to `most`.
std::size_t evaluate_size(std::string_view formula, const FormulaScope& scope, std::size_t most);

} // namespace stagesim::tools::course
