#pragma once

#include <string>

// Reads a C++ compiler's messages for mistakes in the use of the DSL.
namespace stagesim::tools::dsl_files {

/// The language's own refusals come as failed assertions deep in its headers: this gives the user's line and
/// the advice alone. Empty for any other error.
std::string misuse_message(const std::string& diagnostics);

/// What to write instead, for the mistakes that C++ refuses before the language sees them. Empty if unknown.
std::string remedy_for(const std::string& diagnostics);

} // namespace stagesim::tools::dsl_files
