#pragma once

#include <cstdint>
#include <string_view>

// A message that gives a remedy must name the setting to change. The library's users know it as a member of a
// struct, and the command's users as a flag, so messages ask for the name here.
namespace stagesim::isa {

enum class Setting : std::uint8_t {
    kernel,
    argument,
    /// What stands before each argument after the first, in a list of them.
    further_argument,
    /// The work-group size setting: named on its own, and named with a value to follow.
    any_group_size,
    group_size,
    dynamic_local_bytes,
    cluster_size,
    device,
    device_changes,
    schedule,
    accepts_equal_stores,
    times_all_groups,
    advises_large_launches,
    /// What checks a kernel and then profiles it.
    run_task,
    full_text,
    export_language,
    instruction_limit,
    program_size_limit,
    buffer_limit,
    shadow_limit,
    work_item_limit,
    nesting_limit,
    work_limit,
};

std::string_view name_of(Setting setting);

/// Replaces the library's names for the rest of the process. Call it before starting any thread.
void name_settings_with(std::string_view (*namer)(Setting));

} // namespace stagesim::isa
