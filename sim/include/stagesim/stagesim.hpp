#pragma once

#include <stagesim/error.hpp>
#include <stagesim/module.hpp>
#include <stagesim/session.hpp>

// What the command does, as functions. Kernels come from <stagesim/dsl.hpp> or <stagesim/import.hpp>. Each of
// these is a Session of one launch, and Task says what they do.
namespace stagesim {

Report check(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});
Report profile(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});
Report run(const Kernel& kernel, const Arguments& arguments = {}, const Options& options = {});

std::string_view version();

} // namespace stagesim
