#pragma once

#include <stagesim/import.hpp>

namespace stagesim::isa::ptx {

bool is_ptx_file(const std::filesystem::path& path);

/// Parses a `.ptx` file. Each kernel is translated when it is asked for.
Module import_file(const std::filesystem::path& path, const ImportOptions& options);

} // namespace stagesim::isa::ptx
