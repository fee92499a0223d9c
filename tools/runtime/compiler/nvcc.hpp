#pragma once

#include "tools/runtime/compiler/build.hpp"

#include <span>

namespace stagesim::tools::program_compiler {

/// What a command line for nvcc asks for.
struct NvccCommand {
    enum class Goal : std::uint8_t { program, objects, archive, device_link, dependencies, version };

    Goal goal = Goal::program;
    BuildOptions options;
    std::vector<std::filesystem::path> inputs;
    std::filesystem::path output;
    /// Whether each object gets a rule for make, where that goes, and what it calls the object.
    bool writes_rule = false;
    std::filesystem::path rule_file;
    std::string rule_target;
};

/// Throws an Error for a flag that is unknown, or that asks for a card's code.
NvccCommand parse_nvcc(std::span<const std::string> words);

/// Returns what nvcc would print.
std::string perform(const NvccCommand& command);

} // namespace stagesim::tools::program_compiler
