#pragma once

#include "tools/cli/request/request.hpp"

#include <filesystem>

namespace stagesim::tools::request {

/// Every file that a run of this request reads: sources and their headers, a launch file, arrays, and device
/// files. They are sorted, and each is there once.
std::vector<std::filesystem::path> input_paths(const Request& request, const LoadedKernel& loaded);

} // namespace stagesim::tools::request
