#pragma once

#include <stagesim/error.hpp>
#include <stagesim/module.hpp>
#include <stagesim/session.hpp>
#include <stagesim/verify.hpp>

// The command's actions as functions. Kernels come from <stagesim/dsl.hpp> or <stagesim/import.hpp>. Each
// function runs one launch in a Session of its own; see Task for what each does.
namespace stagesim {

Report check(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});
Report profile(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});
Report run(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});

std::string_view version();

} // namespace stagesim
