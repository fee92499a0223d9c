#pragma once

#include "isa/frontends/clang/language/term.hpp"

namespace stagesim::isa::opencl {

/// One component of each argument.
using Arguments = const std::vector<language::Term>&;

/// Functions by name. One that gives a predicate is relational, and follows OpenCL's rule for truth values.
using ScalarFunctions = std::map<std::string_view, language::Term (*)(Arguments)>;

/// Functions with a second result, which goes where their last argument points.
using TwoResultFunctions =
    std::map<std::string_view, std::pair<language::Term, language::Term> (*)(Arguments)>;

/// Beside those that are opcodes of the same name.
const ScalarFunctions& math_functions();
const TwoResultFunctions& two_result_math_functions();

} // namespace stagesim::isa::opencl
