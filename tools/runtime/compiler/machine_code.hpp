#pragma once

#include <filesystem>

namespace llvm {
class Module;
}

namespace stagesim::tools::program_compiler {

/// Optimises the host's code, and writes it as an object file for this processor. Throws an Error if it
/// cannot.
void write_object(llvm::Module& module, const std::filesystem::path& object);

} // namespace stagesim::tools::program_compiler
