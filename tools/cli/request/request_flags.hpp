#pragma once

#include "tools/cli/flags/command.hpp"
#include "tools/cli/request/request.hpp"

// The flags that fill a Request, in the groups of the help. They refer to the request, which must outlive
// them.
namespace stagesim::tools::request {

struct LimitFlag {
    std::string_view name;
    std::string_view help;
    std::uint64_t Limits::* member = nullptr;
};

inline constexpr auto limit_table = std::to_array<LimitFlag>({
    {"--max-instructions", "Executed by one wavefront", &Limits::instructions_per_wavefront},
    {"--max-program-size", "Instructions after inlining", &Limits::program_instructions},
    {"--max-buffer-bytes", "All buffers together", &Limits::buffer_bytes},
    {"--max-shadow-bytes", "The race checker's records", &Limits::shadow_bytes},
    {"--max-items", "Work-items in a launch", &Limits::work_items},
    {"--max-nesting", "Loops inside loops", &Limits::nesting},
});

/// Its help shows the present value as the default.
flags::Flag limit_flag(std::string name, std::string_view help, std::uint64_t& limit);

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
