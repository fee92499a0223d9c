#include "tools/runtime/cuda/core/arrays.hpp"

#include <climits>

namespace stagesim::tools::cudart {
namespace {

bool fits(std::uint64_t start, std::uint64_t size, std::uint64_t limit) {
    return start <= limit && size <= limit - start;
}

protocol::Box part_of_box(protocol::Box whole, cudaPos start, cudaExtent size) {
    whole.address += start.z * whole.slice_pitch + start.y * whole.row_pitch + start.x;
    return {whole.address, size.width, size.height, size.depth, whole.row_pitch, whole.slice_pitch};
}

/// One end of a 3D copy. In an array, x counts texels.
protocol::Box end_of_copy(cudaArray_const_t handle, const cudaPitchedPtr& memory, cudaPos start,
                          cudaExtent size) {
    require((handle == nullptr) != (memory.ptr == nullptr),
            "each end of the copy needs an array or a pointer");
    if (handle == nullptr) {
        return part_of(memory, start, size);
    }
    const Array& array = all<Array>().at(handle);
    start.x *= texel_bytes(array.format);
    return array.part(start, size);
}

} // namespace

unsigned texel_bytes(const cudaChannelFormatDesc& format) {
    const int bits = format.x;
    const bool is_integer =
        format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
    const bool has_known_channel =
        (is_integer && bits == 8) ||
        ((is_integer || format.f == cudaChannelFormatKindFloat) && (bits == 16 || bits == 32));
    const bool has_known_count = (format.y == 0 || format.y == bits) &&
                                 (format.z == 0 || format.z == format.y) && format.w == format.z;
    if (!has_known_channel || !has_known_count) {
        fail(cudaErrorInvalidChannelDescriptor,
             "no texel has channels of {}, {}, {} and {} bits of this kind", format.x, format.y, format.z,
             format.w);
    }
    return (format.x + format.y + format.z + format.w) / CHAR_BIT;
}

protocol::Box Array::shape() const {
    const std::uint64_t row_bytes = extent.width * texel_bytes(format);
    const std::uint64_t rows = std::max<std::uint64_t>(extent.height, 1);
    return {0, row_bytes, rows, std::max<std::uint64_t>(extent.depth, 1), row_bytes, row_bytes * rows};
}

protocol::Box Array::part(cudaPos start, cudaExtent size) const {
    protocol::Box whole = shape();
    require(fits(start.x, size.width, whole.row_bytes) && fits(start.y, size.height, whole.rows) &&
                fits(start.z, size.depth, whole.slices),
            "the copy reaches past an edge of the array");
    whole.address = allocation->address;
    return part_of_box(whole, start, size);
}

protocol::Box part_of(const cudaPitchedPtr& memory, cudaPos start, cudaExtent size) {
    protocol::Box whole = rows_at(memory.ptr, memory.pitch, start.x + size.width, size.height);
    require(size.depth <= 1 || fits(start.y, size.height, memory.ysize),
            "a slice has more rows than its ysize");
    whole.slice_pitch = memory.pitch * memory.ysize;
    return part_of_box(whole, start, size);
}

Transfer transfer_of(const cudaMemcpy3DParms& parameters) {
    // If an array takes part, the width counts its texels.
    cudaExtent size = parameters.extent;
    if (auto* const array = parameters.srcArray != nullptr ? parameters.srcArray : parameters.dstArray) {
        size.width *= texel_bytes(all<Array>().at(array).format);
    }
    return {end_of_copy(parameters.dstArray, parameters.dstPtr, parameters.dstPos, size),
            end_of_copy(parameters.srcArray, parameters.srcPtr, parameters.srcPos, size), parameters.kind};
}

} // namespace stagesim::tools::cudart
