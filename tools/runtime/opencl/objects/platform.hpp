#pragma once

#include <CL/cl_icd.h>

namespace stagesim::tools::icd {

inline constexpr cl_version opencl_version = CL_MAKE_VERSION(3, 0, 0);
inline constexpr const char* opencl_version_text = "OpenCL 3.0 stagesim " STAGESIM_VERSION;

cl_platform_id the_platform();
/// Null stands for the platform too.
void require_platform(cl_platform_id platform);

} // namespace stagesim::tools::icd
