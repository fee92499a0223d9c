#include "tools/runtime/opencl/commands/transfers.hpp"

#include <cstring>

namespace stagesim::tools::icd {
namespace {

client::HostRows host_texels(const Region& region, const void* pointer, std::size_t row_pitch,
                             std::size_t slice_pitch) {
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> size{region.box.row_bytes, region.box.rows, region.box.slices};
    return host_rows(pointer, box_of({origin.data(), size.data(), row_pitch, slice_pitch}));
}

void read_image(const Submission& submission, cl_mem image, cl_bool blocks, const std::size_t* origin,
                const std::size_t* size, std::size_t row_pitch, std::size_t slice_pitch, void* pointer) {
    const Region source = image_region(find_image(image), origin, size);
    enqueue_read(submission, {CL_COMMAND_READ_IMAGE, blocks}, source,
                 host_texels(source, pointer, row_pitch, slice_pitch));
}

void write_image(const Submission& submission, cl_mem image, cl_bool blocks, const std::size_t* origin,
                 const std::size_t* size, std::size_t row_pitch, std::size_t slice_pitch,
                 const void* pointer) {
    const Region target = image_region(as_target(find_image(image)), origin, size);
    enqueue_write(submission, {CL_COMMAND_WRITE_IMAGE, blocks}, target,
                  host_texels(target, pointer, row_pitch, slice_pitch));
}

void copy_image(const Submission& submission, cl_mem source, cl_mem target, const std::size_t* source_origin,
                const std::size_t* target_origin, const std::size_t* size) {
    const Region to = image_region(as_target(find_image(target)), target_origin, size);
    const Region from = image_region(find_image(source), source_origin, size);
    require(from.memory->layout.format == to.memory->layout.format, CL_IMAGE_FORMAT_MISMATCH,
            "the images have different formats");
    enqueue_copy(submission, CL_COMMAND_COPY_IMAGE, from, to);
}

void copy_image_to_buffer(const Submission& submission, cl_mem image, cl_mem handle,
                          const std::size_t* origin, const std::size_t* size, std::size_t offset) {
    const std::shared_ptr buffer = as_target(find_buffer(handle));
    const Region source = image_region(find_image(image), origin, size);
    enqueue_copy(submission, CL_COMMAND_COPY_IMAGE_TO_BUFFER, source,
                 buffer_region(buffer, offset, packed_bytes(source.box)));
}

void copy_buffer_to_image(const Submission& submission, cl_mem buffer, cl_mem image, std::size_t offset,
                          const std::size_t* origin, const std::size_t* size) {
    const Region target = image_region(as_target(find_image(image)), origin, size);
    enqueue_copy(submission, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                 buffer_region(find_buffer(buffer), offset, packed_bytes(target.box)), target);
}

void fill_image(const Submission& submission, cl_mem image, const void* color, const std::size_t* origin,
                const std::size_t* size) {
    const Region target = image_region(as_target(find_image(image)), origin, size);
    require(color != nullptr, CL_INVALID_VALUE, "the colour is null");
    const isa::ImageFormat format = target.memory->layout.format;
    std::array<std::uint32_t, 4> components{};
    // A depth is one number, where a colour has four.
    std::memcpy(components.data(), color,
                format.order == isa::ChannelOrder::depth ? sizeof(cl_float) : sizeof components);
    std::string texel(isa::texel_bytes(format), '\0');
    isa::encode_texel(format, components, std::as_writable_bytes(std::span(texel)));
    enqueue_fill(submission, CL_COMMAND_FILL_IMAGE, target, texel);
}

} // namespace

void add_image_commands(cl_icd_dispatch& table) {
    table.clEnqueueReadImage = entry<"clEnqueueReadImage", read_image>;
    table.clEnqueueWriteImage = entry<"clEnqueueWriteImage", write_image>;
    table.clEnqueueCopyImage = entry<"clEnqueueCopyImage", copy_image>;
    table.clEnqueueCopyImageToBuffer = entry<"clEnqueueCopyImageToBuffer", copy_image_to_buffer>;
    table.clEnqueueCopyBufferToImage = entry<"clEnqueueCopyBufferToImage", copy_buffer_to_image>;
    table.clEnqueueFillImage = entry<"clEnqueueFillImage", fill_image>;
}

} // namespace stagesim::tools::icd
