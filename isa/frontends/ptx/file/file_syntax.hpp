#pragma once

#include "isa/frontends/ptx/syntax.hpp"

#include <stagesim/launch.hpp>

#include <map>

namespace stagesim::isa::ptx {

/// An `.entry` or a `.func`.
struct Function {
    std::string name;
    bool is_kernel = false;
    std::uint32_t line = 0;
    std::vector<Variable> results;
    std::vector<Variable> parameters;
    /// The numbers of directives such as ".reqntid".
    std::map<std::string, Extent, std::less<>> directives;
    /// Nothing if the file only declares the function.
    std::optional<Fragment> body;
};

struct File {
    /// The `.ptx` file itself.
    std::string path;
    std::string text;
    /// In the order of the file.
    std::vector<std::string> kernels;
    std::map<std::string, Function> functions;
    std::map<std::string, Variable> variables;
    /// The paths that `.file` gives, by their numbers.
    std::map<std::uint64_t, std::string> sources;
};

/// Throws an Error with the path and the line.
File parse_file(std::string path, std::string text);

} // namespace stagesim::isa::ptx
