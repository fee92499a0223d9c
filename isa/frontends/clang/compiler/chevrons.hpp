#pragma once

namespace clang {
class Preprocessor;
}

// nvcc takes `kernel << <1, 64 >> > ()` for a launch, which is how some editors format one.
namespace stagesim::isa::compiler {

/// Moves each launch's chevrons together, in the main file and in the user's headers. All else keeps its line
/// and column. The preprocessor must not have started.
void join_chevrons(clang::Preprocessor& preprocessor);

} // namespace stagesim::isa::compiler
