#pragma once

#include "sim/timing/profile_launch.hpp"
#include "tests/support/launch_line.hpp"

namespace stagesim::timed_launches_test {

/// Profiles a file of this folder. Without flags, the file's `// launch:` line gives them.
inline Profile profile_of(const std::string& file, std::string flags = {},
                          const sim::timing::ProfileOptions& options = {},
                          const std::vector<std::string>& device_changes = {}) {
    const std::string path = "tests/sim/timing/launches/" + file;
    if (flags.empty()) {
        flags = test_support::texts_after(sim::inputs::read_text(path), "// launch:").begin()->second;
    }
    const tools::request::Request request = test_support::request_for(path, flags);
    const tools::request::LoadedKernel loaded = tools::request::load_kernel(request);
    const sim::inputs::Inputs inputs =
        tools::request::make_inputs(request, loaded, tools::request::choose_launch(request, loaded));
    return sim::timing::profile_launch(loaded.kernel.program(), inputs.invocation(),
                                       sim::devices::load_device("h100", device_changes), options);
}

/// The cycles of the launch without its overhead.
inline double running_cycles(const Profile& profile) {
    return static_cast<double>(profile.cycles - profile.overhead_cycles);
}

/// How often wavefronts executed the instructions whose opcodes begin so.
inline double executions(const Profile& profile, std::string_view opcode) {
    double count = 0;
    for (const InstructionProfile& row : profile.instructions) {
        count += row.opcode.starts_with(opcode) ? static_cast<double>(row.executed) : 0;
    }
    return count;
}

} // namespace stagesim::timed_launches_test
