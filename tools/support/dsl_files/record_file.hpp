#pragma once

#include <stagesim/module.hpp>
#include <stagesim/settings.hpp>

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace stagesim::tools::dsl_files {

struct RecordOptions {
    /// "NAME" or "NAME=VALUE".
    std::vector<std::string> defines;
    std::vector<std::filesystem::path> include_directories;
    Limits limits;

    /// Empty for $CXX, or else the `default_compiler()`.
    std::string compiler;
    std::chrono::seconds compile_timeout{120};
    std::chrono::seconds record_timeout{10};
    /// Words put before the compiler's command and the recording program's, such as a sandbox's. The commands
    /// read the source, the `dsl_toolkit()` and the system's files, and write only in `work_directory`.
    std::vector<std::string> command_prefix;
    /// An existing folder for the compiled program; empty for a temporary one.
    std::filesystem::path work_directory;
    /// Whether to use and fill the cache in $XDG_CACHE_HOME/stagesim. Turn it off for untrusted files.
    bool uses_cache = true;
};

/// The kernels of a DSL file, in the order of their definitions. The file's code runs in a child process, and
/// only records. Throws an Error if it does not compile, crashes, hangs or defines no kernel.
Module record_file(const std::filesystem::path& path, const RecordOptions& options = {});

} // namespace stagesim::tools::dsl_files
