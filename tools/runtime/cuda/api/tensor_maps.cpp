// The few functions of the driver with which a program makes tensor maps.
#include "isa/program/tensor_map.hpp"
#include "tools/runtime/cuda/core/handles.hpp"
#include "tools/runtime/cuda/core/streams.hpp"

#include <algorithm>
#include <cstring>
#include <cuda.h>

using namespace stagesim::tools::cudart;

namespace {

using stagesim::isa::TensorMap;

stagesim::isa::NumberFormat format_of(CUtensorMapDataType type) {
    using enum stagesim::isa::NumberFormat;
    static constexpr std::array formats{u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16, f32, f32, f32};
    require(type < formats.size(), "the data type is unknown");
    if (type >= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32) {
        refuse("a tensor map that rounds to tf32");
    }
    return formats[type];
}

/// A number that is too large for the map stays too large.
template <class To, class From>
void copy_list(std::span<To> to, const From* from) {
    require(from != nullptr || to.empty(), "the pointer to a list is null");
    std::transform(from, from + to.size(), to.begin(), [](From number) {
        return std::min<std::uint64_t>(number, std::numeric_limits<To>::max());
    });
}

} // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t dimensions,
                                void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion, CUtensorMapFloatOOBfill filling) {
    const cudaError_t status = api(__func__, [&] {
        if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) {
            refuse("an interleaved tensor map");
        }
        require(result != nullptr && address_of(result) % TensorMap::alignment == 0,
                "the map does not lie at a multiple of 64 bytes");
        require(dimensions >= 1 && dimensions <= TensorMap::most_dimensions,
                "a tensor has 1 to 5 dimensions");
        require(swizzle <= CU_TENSOR_MAP_SWIZZLE_128B, "the swizzle is unknown");
        constexpr std::array<std::uint8_t, 4> swizzle_bytes{0, 32, 64, 128};
        TensorMap map{.address = address_of(address),
                      .dimensions = static_cast<std::uint8_t>(dimensions),
                      .number = format_of(type),
                      .swizzle_bytes = swizzle_bytes[swizzle],
                      .fills_with_nan = filling != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE};
        copy_list(std::span(map.sizes).first(dimensions), sizes);
        copy_list(std::span(map.strides).subspan(1, dimensions - 1), strides);
        copy_list(std::span(map.box).first(dimensions), box);
        copy_list(std::span(map.steps).first(dimensions), steps);
        if (const std::string problem = why_invalid(map); !problem.empty()) {
            fail(cudaErrorInvalidValue, "{}", problem);
        }
        if (has_short_swizzled_rows(map)) {
            refuse("a tensor map whose rows are shorter than its swizzle");
        }
        *result = {};
        std::memcpy(result, &map, sizeof map);
    });
    // The driver's errors have the numbers of the runtime's.
    return static_cast<CUresult>(status);
}

CUresult cuGetErrorString(CUresult error, const char** text) {
    *text = cudaGetErrorString(static_cast<cudaError_t>(error));
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char** name) {
    *name = cudaGetErrorName(static_cast<cudaError_t>(error));
    return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long,
                                    cudaDriverEntryPointQueryResult* found) {
    return api(__func__, [&] {
        require(name != nullptr, "the function's name is null");
        if (std::string_view(name) != "cuTensorMapEncodeTiled") {
            refuse(name);
        }
        pointee(function) = reinterpret_cast<void*>(&cuTensorMapEncodeTiled);
        if (found != nullptr) {
            *found = cudaDriverEntryPointSuccess;
        }
    });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* found) {
    return cudaGetDriverEntryPoint(name, function, flags, found);
}
