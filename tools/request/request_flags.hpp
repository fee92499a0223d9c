#pragma once

#include "tools/flags/command.hpp"
#include "tools/request/request.hpp"

// The flags that fill a Request, in the groups of the help. They refer to the request, which must outlive
// them.
namespace stagesim::tools {

/// FILE, --kernel and --device, which `compare` replaces with lists.
Flag file_flag(Request& request);
Flag kernel_flag(Request& request);
Flag device_flag(Request& request);
Flag set_flag(std::vector<std::string>& changes);

FlagGroup compiler_flags(Request& request);
FlagGroup launch_flags(Request& request);
FlagGroup simulation_flags(Request& request);
FlagGroup verdict_flags(Request& request);
FlagGroup limit_flags(Request& request);

} // namespace stagesim::tools
