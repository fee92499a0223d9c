#include "isa/frontends/clang/cuda/headers/headers.hpp"

namespace stagesim::isa::cuda {
namespace {

/// For the headers whose contents are all in that one.
constexpr std::string_view always_included = "#include <cuda_runtime.h>\n";
constexpr std::string_view nvtx = "#include <nvtx3/nvToolsExt.h>\n";

/// libcu++'s copies of standard headers. Clang lets kernels call the host library's constexpr functions.
#define STANDARD(name) {"cuda/std/" name, "#include <" name ">\n#include <stagesim/standard.h>\n"}

constexpr language::EmbeddedFile files[] = {
#include "cuda_headers.inc"
    {"builtin_types.h", always_included},
    {"channel_descriptor.h", always_included},
    {"cuda_device_runtime_api.h", always_included},
    {"cuda_gl_interop.h", always_included},
    {"cuda_profiler_api.h", always_included},
    {"cuda_runtime_api.h", always_included},
    {"device_atomic_functions.h", always_included},
    {"device_functions.h", always_included},
    {"device_launch_parameters.h", always_included},
    {"device_types.h", always_included},
    {"driver_functions.h", always_included},
    {"driver_types.h", always_included},
    {"host_defines.h", always_included},
    {"math_functions.h", always_included},
    {"sm_20_atomic_functions.h", always_included},
    {"sm_20_intrinsics.h", always_included},
    {"sm_30_intrinsics.h", always_included},
    {"sm_32_intrinsics.h", always_included},
    {"sm_60_atomic_functions.h", always_included},
    {"sm_61_intrinsics.h", always_included},
    {"vector_functions.h", always_included},
    {"vector_types.h", always_included},
    {"nvToolsExt.h", nvtx},
    {"nvToolsExtCudaRt.h", nvtx},
    {"nvtx3/nvToolsExtCudaRt.h", nvtx},
    {"cuda/functional", "#include <cuda/std/functional>\n"},
    {"cuda/std/atomic", "#include <cuda/atomic>\n"},
    {"cuda/std/barrier", "#include <cuda/barrier>\n"},
    {"cuda/std/latch", "#include <cuda/latch>\n"},
    {"cuda/std/semaphore", "#include <cuda/semaphore>\n"},
    STANDARD("algorithm"),
    STANDARD("array"),
    STANDARD("bit"),
    STANDARD("cassert"),
    STANDARD("cfloat"),
    STANDARD("chrono"),
    STANDARD("climits"),
    STANDARD("cmath"),
    STANDARD("complex"),
    STANDARD("concepts"),
    STANDARD("cstddef"),
    STANDARD("cstdint"),
    STANDARD("cstdlib"),
    STANDARD("cstring"),
    STANDARD("functional"),
    STANDARD("limits"),
    STANDARD("numeric"),
    STANDARD("optional"),
    STANDARD("span"),
    STANDARD("tuple"),
    STANDARD("type_traits"),
    STANDARD("utility"),
};

#undef STANDARD

} // namespace

std::span<const language::EmbeddedFile> headers() {
    return files;
}

} // namespace stagesim::isa::cuda
