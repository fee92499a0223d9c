#pragma once

#include "isa/export/export.hpp"

namespace stagesim::isa::exporting {

struct KernelSource {
    std::string text;
    /// The kernel's name, changed if the language reserves it.
    std::string name;
    bool needs_opencl_3 = false;
};

/// Parameters keep their order. In CUDA a local buffer becomes its offset in the dynamic shared memory; in
/// OpenCL the array that the launch sizes becomes a last parameter.
KernelSource kernel_source(const Program& program, Language language);

/// The program in the form that `kernel_source` takes.
Program ready_for_export(Program program);

} // namespace stagesim::isa::exporting
