#pragma once

#include "sim/inputs/text.hpp"
#include "tools/cli/request/request_flags.hpp"

#include <map>

// The kernels under tests/ carry their launch and their right answer in comments.
namespace stagesim::test_support {

/// What follows `prefix` on each line that has it, by line number.
inline std::map<unsigned, std::string> texts_after(const std::string& source, std::string_view prefix) {
    std::map<unsigned, std::string> texts;
    unsigned number = 0;
    for (const std::string_view line : sim::inputs::split(source, '\n')) {
        ++number;
        if (const std::size_t start = line.find(prefix); start != std::string_view::npos) {
            texts[number] = sim::inputs::trim(line.substr(start + prefix.size()));
        }
    }
    return texts;
}

/// The request that a kernel's `// launch:` line stands for.
inline tools::request::Request request_for(const std::filesystem::path& path, const std::string& flags) {
    tools::request::Request request{.file = path};
    const tools::flags::Command parser{.name = "case",
                                       .groups = {{"Kernel", {tools::request::kernel_flag(request)}},
                                                  tools::request::launch_flags(request),
                                                  tools::request::compiler_flags(request),
                                                  tools::request::simulation_flags(request)},
                                       .run = [] {
                                           return 0;
                                       }};
    const std::vector<std::string_view> words = sim::inputs::split(flags, ' ');
    tools::flags::dispatch(parser, "", std::vector<std::string>(words.begin(), words.end()));
    return request;
}

} // namespace stagesim::test_support
