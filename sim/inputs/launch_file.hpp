#pragma once

#include "sim/inputs/recipe.hpp"

#include <filesystem>

// Oclgrind's .sim files: a kernel, a launch, and for each parameter a header such as <size=16 int fill=0>.
namespace stagesim::sim::inputs {

struct LaunchFileArgument {
    unsigned line = 0;
    std::optional<std::uint64_t> bytes;
    /// The type of the numbers in the file. If unset, it is the type of the parameter's first scalar.
    std::optional<isa::Field> type;
    std::optional<std::string> fill;
    std::optional<std::string> range;
    bool is_hex = false;
    bool is_dumped = false;
    bool is_null = false;
    bool is_uninitialized = false;
    std::optional<memory::Permission> permission;
    /// The numbers after the header, with blanks between them.
    std::string values;
};

struct LaunchFile {
    /// The file's name, for messages.
    std::string name;
    std::filesystem::path source;
    std::string kernel;
    Launch launch;
    std::vector<LaunchFileArgument> arguments;
};

/// Throws an Error that names the line of any mistake.
LaunchFile parse_launch_file(std::string_view text, std::string name);

/// Reads and parses the file, and finds the kernel's source beside it or else in the working directory.
LaunchFile read_launch_file(const std::filesystem::path& path);

/// The recipe for the parameter at this position.
Recipe launch_file_recipe(const LaunchFile& file, std::string_view kernel,
                          std::span<const isa::Parameter> parameters, std::size_t position);

/// A buffer's contents in the form in which Oclgrind prints those marked `dump`.
std::string dump_text(const LaunchFileArgument& argument, const isa::Parameter& parameter,
                      std::span<const std::byte> memory);

} // namespace stagesim::sim::inputs
