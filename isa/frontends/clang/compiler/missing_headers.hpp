#pragma once

#include "isa/frontends/clang/compiler/error_log.hpp"

#include <string>
#include <vector>

namespace clang {
class Preprocessor;
}

namespace stagesim::isa::compiler {

/// Code that needs a name from a missing header has an error, and so shows itself. `#ifdef` does not.
struct MissingHeaders {
    /// A message for each header, with the line that includes it.
    std::vector<std::string> messages;
    /// Each later test of an undefined macro that one of them may define.
    std::vector<CompileError> doubtful_tests;
};

/// Makes the preprocessor go on without a header that it cannot find.
void skip_missing_headers(clang::Preprocessor& preprocessor, MissingHeaders& missing);

} // namespace stagesim::isa::compiler
