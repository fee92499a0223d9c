#pragma once

#include "tools/support/dsl_files/record_file.hpp"

namespace stagesim::tools::dsl_files {

/// The compiler's command for a DSL file, without its outputs.
std::vector<std::string> compile_command(const std::filesystem::path& source, const RecordOptions& options);

struct Compiled {
    std::filesystem::path executable;
    /// The source and its headers, the system's aside.
    std::vector<std::filesystem::path> inputs;
};

/// Throws an Error with the compiler's first complaint.
Compiled compile(const std::filesystem::path& source, const std::filesystem::path& directory,
                 const RecordOptions& options);

/// The start of what a child process printed, as the last part of a message.
std::string excerpt(const std::string& printed);

} // namespace stagesim::tools::dsl_files
