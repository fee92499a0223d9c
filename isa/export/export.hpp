#pragma once

#include "isa/program/program.hpp"

namespace stagesim::isa::exporting {

enum class Language { opencl, cuda };

/// The kernel as OpenCL C or CUDA source. Throws an Error that names the line of anything which the language
/// cannot express.
std::string export_kernel(const Program& program, Language language);

/// A whole program that runs the kernel on a card: C++ with the OpenCL kernel as a string, or one CUDA file.
/// There is one argument for each parameter, in the syntax of `--arg`; where one is empty or missing, the
/// kernel's default counts.
std::string export_host_program(const Program& program, Language language, const Launch& launch,
                                const std::vector<std::string>& arguments);

} // namespace stagesim::isa::exporting
