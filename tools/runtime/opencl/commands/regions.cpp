#include "tools/runtime/opencl/commands/regions.hpp"

namespace stagesim::tools::icd {
namespace {

/// `count * pitch + rest`. It fails where that would wrap around, and so seem small.
std::size_t multiply_add(std::size_t count, std::size_t pitch, std::size_t rest) {
    std::size_t result = 0;
    const bool wraps =
        __builtin_mul_overflow(count, pitch, &result) || __builtin_add_overflow(result, rest, &result);
    require(!wraps, CL_INVALID_VALUE, "an offset or a size is too large for any memory");
    return result;
}

/// `box.address` is an offset into the object.
Region place_in(const std::shared_ptr<Memory>& memory, protocol::Box box) {
    const std::size_t offset = box.address;
    const std::size_t span = multiply_add(box.slices - 1, box.slice_pitch,
                                          multiply_add(box.rows - 1, box.row_pitch, box.row_bytes));
    if (offset > memory->bytes || span > memory->bytes - offset) {
        Failure failure{CL_INVALID_VALUE,
                        fmt::format("the {} bytes from {} on do not lie within the buffer's {}", span, offset,
                                    memory->bytes)};
        // An address far past the end would seem to belong to another allocation.
        if (offset <= simulator().device().memory_bytes) {
            failure.bad_address = memory->address + offset;
            failure.bad_bytes = span;
        }
        throw std::move(failure);
    }
    box.address += memory->address;
    return {memory, box};
}

/// In rising order, counted from the start of the owner's memory.
std::vector<std::uint64_t> row_offsets(const Region& region) {
    std::vector<std::uint64_t> offsets;
    const std::size_t start = region.memory->offset_in_owner();
    protocol::for_each_row(
        region.box, [&](protocol::Address row) { offsets.push_back(row - region.memory->address + start); });
    return offsets;
}

} // namespace

protocol::Box box_of(const Rectangle& rectangle) {
    const auto [origin, size, row_pitch, slice_pitch] = rectangle;
    require(origin != nullptr && size != nullptr, CL_INVALID_VALUE, "an origin or the region is null");
    require(size[0] > 0 && size[1] > 0 && size[2] > 0, CL_INVALID_VALUE, "the region {} x {} x {} is empty",
            size[0], size[1], size[2]);
    protocol::Box box{.row_bytes = size[0], .rows = size[1], .slices = size[2]};
    box.row_pitch = row_pitch == 0 ? box.row_bytes : row_pitch;
    require(box.row_pitch >= box.row_bytes, CL_INVALID_VALUE,
            "the row pitch {} is less than a row's {} bytes", row_pitch, box.row_bytes);
    const std::size_t slice_bytes = multiply_add(box.rows, box.row_pitch, 0);
    box.slice_pitch = slice_pitch == 0 ? slice_bytes : slice_pitch;
    require(box.slice_pitch >= slice_bytes, CL_INVALID_VALUE,
            "the slice pitch {} is less than a slice's {} bytes", slice_pitch, slice_bytes);
    box.address = multiply_add(origin[2], box.slice_pitch, multiply_add(origin[1], box.row_pitch, origin[0]));
    return box;
}

Region buffer_region(const std::shared_ptr<Memory>& buffer, std::size_t offset, std::size_t bytes) {
    require(bytes > 0, CL_INVALID_VALUE, "the size is 0");
    return place_in(buffer, {offset, bytes});
}

Region buffer_region(const std::shared_ptr<Memory>& buffer, const Rectangle& rectangle) {
    return place_in(buffer, box_of(rectangle));
}

Region image_region(const std::shared_ptr<Memory>& image, const std::size_t* origin,
                    const std::size_t* size) {
    require(origin != nullptr && size != nullptr, CL_INVALID_VALUE, "an origin or the region is null");
    const isa::ImageLayout& layout = image->layout;
    std::array<std::size_t, 3> start{origin[0], origin[1], origin[2]};
    std::array<std::size_t, 3> count{size[0], size[1], size[2]};
    // The API counts the layers of a 1D array along y, and the layout along z.
    if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        std::swap(start[1], start[2]);
        std::swap(count[1], count[2]);
    }
    const std::array<std::size_t, 3> extent{layout.width, layout.height, layout.depth};
    for (std::size_t axis = 0; axis < extent.size(); ++axis) {
        require(start[axis] <= extent[axis] && count[axis] <= extent[axis] - start[axis], CL_INVALID_VALUE,
                "the {} texels from {} on along {} do not lie within the image's {}", count[axis],
                start[axis], "xyz"[axis], extent[axis]);
    }
    start[0] *= isa::texel_bytes(layout.format);
    count[0] *= isa::texel_bytes(layout.format);
    return place_in(image, box_of({start.data(), count.data(), layout.row_pitch, layout.slice_pitch}));
}

bool overlap(const Region& first, const Region& second) {
    if (&first.memory->owner() != &second.memory->owner()) {
        return false;
    }
    const std::vector<std::uint64_t> others = row_offsets(second);
    return std::ranges::any_of(row_offsets(first), [&](std::uint64_t row) {
        const auto next = std::ranges::partition_point(
            others, [&](std::uint64_t other) { return other + second.box.row_bytes <= row; });
        return next != others.end() && *next < row + first.box.row_bytes;
    });
}

client::HostRows host_view_of(const Region& region) {
    Memory& memory = *region.memory;
    std::size_t offset = region.box.address - memory.address;
    if (memory.is_image()) {
        const std::size_t slice = offset / memory.layout.slice_pitch;
        const std::size_t row = offset % memory.layout.slice_pitch / memory.layout.row_pitch;
        offset =
            slice * memory.host_slice_pitch + row * memory.host_row_pitch + offset % memory.layout.row_pitch;
    }
    return {memory.host_view() + offset, memory.host_row_pitch, memory.host_slice_pitch};
}

} // namespace stagesim::tools::icd
