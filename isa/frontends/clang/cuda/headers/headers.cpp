#include "isa/frontends/clang/cuda/headers/headers.hpp"

namespace stagesim::isa::cuda {
namespace {

constexpr std::string_view always_included = "// cuda_runtime.h has it all, and is always included.\n";

/// libcu++'s copies of standard headers. Clang lets kernels call the host library's constexpr functions.
#define STANDARD(name) {"cuda/std/" name, "#include <" name ">\n#include <stagesim/standard.h>\n"}

constexpr language::EmbeddedFile files[] = {
#include "cuda_headers.inc"
    {"builtin_types.h", always_included},
    {"cuda_device_runtime_api.h", always_included},
    {"cuda_profiler_api.h", always_included},
    {"cuda_runtime_api.h", always_included},
    {"device_atomic_functions.h", always_included},
    {"device_functions.h", always_included},
    {"device_launch_parameters.h", always_included},
    {"device_types.h", always_included},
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
