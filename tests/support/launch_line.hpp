#pragma once

#include "tests/support/kernel_cases.hpp"
#include "tools/cli/request/request_flags.hpp"

namespace stagesim::test_support {

/// The request that a kernel's `// launch:` line stands for.
inline tools::request::Request request_for(const std::filesystem::path& path, std::string flags) {
    // No word of a launch has a blank in it, so the shell's quotes can go.
    std::erase(flags, '\'');
    tools::request::Request request{.file = path};
    const tools::flags::Command parser{
        .name = "case",
        .groups = {{"Kernel", {tools::request::kernel_flag(request), tools::request::device_flag(request)}},
                   tools::request::launch_flags(request),
                   tools::request::compiler_flags(request),
                   tools::request::simulation_flags(request),
                   tools::request::verdict_flags(request)},
        .run = [] {
            return 0;
        }};
    const std::vector<std::string_view> words = sim::inputs::split(flags, ' ');
    tools::flags::dispatch(parser, "", std::vector<std::string>(words.begin(), words.end()));
    return request;
}

} // namespace stagesim::test_support
