#pragma once

#include "tools/runtime/opencl/calls/failure.hpp"

namespace stagesim::tools::icd {

/// Adds the options of clBuildProgram or clCompileProgram to the unit. Fails with `status` for a bad one.
void apply_compiler_options(const std::string& options, cl_int status, protocol::SourceUnit& unit);

/// Whether the options of clLinkProgram ask for a library. Fails for a bad one.
bool asks_for_library(const std::string& options);

} // namespace stagesim::tools::icd
