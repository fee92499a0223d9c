#pragma once

#include "tools/cli/flags/command.hpp"
#include "tools/cli/request/request.hpp"

// The flags that fill a Request, in the groups of the help. They refer to the request, which must outlive
// them.
namespace stagesim::tools::request {

/// FILE, --kernel and --device, which `compare` replaces with lists.
flags::Flag file_flag(Request& request);
flags::Flag kernel_flag(Request& request);
flags::Flag device_flag(Request& request);
flags::Flag set_flag(std::vector<std::string>& changes);
flags::Flag any_output_flag(bool& accepts_any_output);

flags::FlagGroup compiler_flags(Request& request);
flags::FlagGroup launch_flags(Request& request);
flags::FlagGroup simulation_flags(Request& request);
flags::FlagGroup verdict_flags(Request& request);
flags::FlagGroup limit_flags(Request& request);

} // namespace stagesim::tools::request
