#pragma once

#include "isa/program/program.hpp"

#include <stagesim/import.hpp>

#include <map>

// The OpenCL program tests of piglit, Mesa's test suite. Its tests/cl/doc_program.cl describes the format.
namespace stagesim::tools::piglit {

/// An `arg_in` or an `arg_out` line.
struct TestArgument {
    isa::ElementType element;
    /// In elements.
    std::size_t length = 1;
    /// The bits of every scalar; empty for NULL and `random`.
    std::vector<std::uint64_t> values;
    double tolerance = 0;
    bool tolerance_is_in_ulps = false;
};

struct Test {
    std::string name;
    std::string kernel;
    Launch launch;
    /// By the parameter's position.
    std::map<std::size_t, TestArgument> inputs;
    std::map<std::size_t, TestArgument> outputs;
};

struct TestFile {
    /// Why the file is not for stagesim; empty if it is.
    std::string exclusion;
    std::filesystem::path source;
    ImportOptions options;
    std::vector<Test> tests;
};

/// Reads a .cl or a .program_test file. Throws an Error for one that it cannot understand.
TestFile read_test_file(const std::filesystem::path& path);

} // namespace stagesim::tools::piglit
