#pragma once

#include <filesystem>

namespace stagesim::tools::installation {

/// Copies this program into a prefix, with all that it needs on a machine that has only the C and C++
/// libraries and a compiler: its other libraries, the DSL's headers and recorder, and Clang's headers. What
/// the prefix has already is left as it is. The archive and the autograder are both made with this.
void bundle(const std::filesystem::path& prefix);

} // namespace stagesim::tools::installation
