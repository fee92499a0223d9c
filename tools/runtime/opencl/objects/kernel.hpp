#pragma once

#include "tools/runtime/opencl/objects/program.hpp"

namespace stagesim::tools::icd {

class Kernel : public ObjectWith<cl_kernel> {
public:
    struct Argument {
        /// See protocol::LaunchKernel::arguments.
        std::string bytes;
        /// A kernel object does not keep this alive, so a launch looks it up again.
        cl_mem memory = nullptr;
        std::size_t local_bytes = 0;
    };

    /// For one of the kernels of an executable program.
    Kernel(const std::shared_ptr<Program>& owner, std::size_t position);
    ~Kernel() override;

    /// With those of the arguments that are set.
    std::uint64_t local_bytes() const;
    bool has_required_group_size() const { return description.required_group_size[0] != 0; }

    const std::shared_ptr<Program> program;
    const std::shared_ptr<Context> context;
    const std::size_t index;
    const protocol::KernelDescription& description;
    const protocol::KernelDeclaration& declaration;
    std::vector<std::optional<Argument>> arguments;
};

/// Fails unless the kernel has a parameter at this position.
const protocol::ParameterDeclaration& parameter_of(const Kernel& kernel, cl_uint index);

} // namespace stagesim::tools::icd
