#include "isa/frontends/clang/cuda/headers/headers.hpp"

namespace stagesim::isa::cuda {
namespace {

/// For the headers whose contents are all in that one.
constexpr std::string_view always_included = "#include <cuda_runtime.h>\n";
constexpr std::string_view nvtx = "#include <nvtx3/nvToolsExt.h>\n";

/// libcu++'s copies of standard headers. Clang lets kernels call the host library's constexpr functions. From
/// version 2 on, Thrust and CUB need the real ones, which come with them.
#define STANDARD(name)                                                                                       \
    {"cuda/std/" name, "#if defined(CCCL_VERSION) || THRUST_VERSION >= 200000 || CUB_VERSION >= 200000\n"    \
                       "#include_next <cuda/std/" name ">\n"                                                 \
                       "#else\n"                                                                             \
                       "#include <" name ">\n"                                                               \
                       "#include <stagesim/standard.h>\n"                                                    \
                       "#endif\n"}

/// PyTorch is seldom installed where stagesim runs, and kernels rely on what its headers include.
#define PYTORCH(name)                                                                                        \
    {name, "#include <cmath>\n#include <cuda_bf16.h>\n#include <limits>\n#include_next <" name ">\n"}

constexpr language::EmbeddedFile files[] = {
#include "cuda_headers.inc"
    {"builtin_types.h", always_included},
    {"channel_descriptor.h", always_included},
    {"cuda_device_runtime_api.h", always_included},
    {"cuda_gl_interop.h", always_included},
    {"common_functions.h", always_included},
    {"cuda_occupancy.h", always_included},
    {"cuda_profiler_api.h", always_included},
    {"cuda_runtime_api.h", always_included},
    {"device_atomic_functions.h", always_included},
    {"device_functions.h", always_included},
    {"device_launch_parameters.h", always_included},
    {"device_types.h", always_included},
    {"driver_functions.h", always_included},
    {"driver_types.h", always_included},
    {"host_config.h", always_included},
    {"host_defines.h", always_included},
    {"math_functions.h", always_included},
    {"sm_20_atomic_functions.h", always_included},
    {"sm_20_intrinsics.h", always_included},
    {"sm_30_intrinsics.h", always_included},
    {"sm_32_intrinsics.h", always_included},
    {"sm_35_atomic_functions.h", always_included},
    {"sm_35_intrinsics.h", always_included},
    {"sm_60_atomic_functions.h", always_included},
    {"sm_61_intrinsics.h", always_included},
    {"surface_functions.h", always_included},
    {"surface_types.h", always_included},
    {"texture_fetch_functions.h", always_included},
    {"texture_indirect_functions.h", always_included},
    {"texture_types.h", always_included},
    {"vector_functions.h", always_included},
    {"vector_types.h", always_included},
    {"nvToolsExt.h", nvtx},
    {"nvToolsExtCudaRt.h", nvtx},
    {"nvtx3/nvToolsExtCudaRt.h", nvtx},
    {"cudaProfiler.h", "#include <cuda.h>\n"},
    {"cuda/type_traits", "#include <cuda/std/type_traits>\n"},
    {"cuda/utility", "#include <cuda/std/utility>\n"},
    {"cuda/functional", "#include <cuda/std/functional>\n"},
    {"cuda/std/atomic", "#include <cuda/atomic>\n"},
    {"cuda/std/barrier", "#include <cuda/barrier>\n"},
    {"cuda/std/latch", "#include <cuda/latch>\n"},
    {"cuda/std/semaphore", "#include <cuda/semaphore>\n"},
    PYTORCH("ATen/ATen.h"),
    PYTORCH("torch/extension.h"),
    PYTORCH("torch/torch.h"),
    PYTORCH("torch/types.h"),
    STANDARD("algorithm"),
    STANDARD("array"),
    STANDARD("bit"),
    STANDARD("bitset"),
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
    STANDARD("ctime"),
    STANDARD("functional"),
    STANDARD("initializer_list"),
    STANDARD("iterator"),
    STANDARD("limits"),
    STANDARD("memory"),
    STANDARD("numbers"),
    STANDARD("numeric"),
    STANDARD("optional"),
    STANDARD("ratio"),
    STANDARD("span"),
    STANDARD("string_view"),
    STANDARD("tuple"),
    STANDARD("type_traits"),
    STANDARD("utility"),
    STANDARD("variant"),
    STANDARD("version"),
};

#undef PYTORCH
#undef STANDARD

} // namespace

std::span<const language::EmbeddedFile> headers() {
    return files;
}

} // namespace stagesim::isa::cuda
