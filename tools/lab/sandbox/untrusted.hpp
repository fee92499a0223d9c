#pragma once

#include "tools/lab/sandbox/sandbox.hpp"
#include "tools/support/process/process.hpp"

#include <stagesim/kernel.hpp>

namespace stagesim::tools::sandbox {

/// Compiles a copy of the file in isolation, through `stagesim worker compile`, and verifies the program that
/// comes back. Throws an Error with the reason if there is none.
Kernel load_untrusted_kernel(const std::filesystem::path& file, const std::string& name, unsigned cuda_target,
                             const Isolation& isolation);

/// The isolated side of that. It answers as isa/serialization/exit_status.hpp says, and returns the exit
/// status; for a DSL file, the process becomes the recording program.
int hand_over_kernel(const std::filesystem::path& file, const std::string& name, unsigned cuda_target);

/// Completes "it ...", for a capped process that failed.
std::string failure_text(const process::ProcessResult& result);

} // namespace stagesim::tools::sandbox
