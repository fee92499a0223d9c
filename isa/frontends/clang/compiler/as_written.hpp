#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace stagesim::isa::compiler {

/// Clang's code generator hides some faults even with no optimiser. This consumer runs first, and rewrites
/// such expressions into equivalent ones that Clang compiles literally.
std::unique_ptr<clang::ASTConsumer> make_fault_preserver();

} // namespace stagesim::isa::compiler
