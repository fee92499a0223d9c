#pragma once

#include <stagesim/arguments.hpp>
#include <stagesim/error.hpp>
#include <stagesim/kernel.hpp>
#include <stagesim/options.hpp>
#include <stagesim/report.hpp>

// What the command does, as functions. Kernels come from <stagesim/dsl.hpp> or <stagesim/import.hpp>.
// A fault of the kernel is a finding in the report; whatever keeps it from being run is an Error.
namespace stagesim {

/// Runs every work-item with all checks on. The buffers then hold the kernel's results.
Report check(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});

/// Predicts stalls and time, perhaps from a sample of the work-groups. The buffers are left as they were.
Report profile(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});

/// Checks, then profiles from the original inputs if the kernel can finish. The buffers then hold its
/// results.
Report run(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});

std::string_view version();

} // namespace stagesim
