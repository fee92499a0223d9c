#pragma once

#include "isa/frontends/clang/language/term.hpp"

namespace stagesim::isa::opencl {

/// One component of each argument.
using Arguments = const std::vector<language::Term>&;

/// Maps built-in names to their translations. A predicate result is converted to OpenCL's truth values.
using ScalarFunctions = std::map<std::string_view, language::Term (*)(Arguments)>;

/// Functions with a second result, which goes where their last argument points.
using TwoResultFunctions =
    std::map<std::string_view, std::pair<language::Term, language::Term> (*)(Arguments)>;

/// The mathematical functions that have no opcode of the same name.
const ScalarFunctions& math_functions();
const TwoResultFunctions& two_result_math_functions();

} // namespace stagesim::isa::opencl
