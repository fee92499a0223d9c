#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
}

namespace stagesim::isa::compiler {

/// Clang's code generator hides some faults even with no optimiser. This consumer goes before it, and
/// rewrites those expressions to equal ones that it takes as written.
std::unique_ptr<clang::ASTConsumer> make_fault_keeper();

} // namespace stagesim::isa::compiler
