#pragma once

#include "tools/runtime/opencl/objects/context.hpp"

#include <optional>

namespace stagesim::tools::icd {

struct Program : ObjectWith<cl_program> {
    std::shared_ptr<Context> context;
    /// Unset for a program that comes from a binary or from the linker.
    std::optional<std::string> source;

    /// These two are the program's binary, which is compiled again when it is built or linked.
    cl_program_binary_type binary_type = CL_PROGRAM_BINARY_TYPE_NONE;
    std::vector<protocol::SourceUnit> units;

    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    protocol::Built built;
    /// While there are kernel objects, the program cannot be built again.
    std::size_t kernel_objects = 0;
};

/// Fails unless the program has been built or linked to an executable.
void require_executable(const Program& program);

} // namespace stagesim::tools::icd
