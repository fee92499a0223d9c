#pragma once

#include <string>

namespace clang {
class Preprocessor;
}

// nvcc takes `kernel << <1, 64 >> > ()` for a launch, which is how some editors format one.
namespace stagesim::isa::compiler {

/// The source with each launch's chevrons moved together. All else keeps its line and column.
std::string with_joined_chevrons(std::string source);

/// Does so in each of the user's headers that is included from now on.
void join_chevrons_in_headers(clang::Preprocessor& preprocessor);

} // namespace stagesim::isa::compiler
