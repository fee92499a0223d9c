#include "tools/runtime/opencl/objects/image.hpp"

#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/device.hpp"

namespace stagesim::tools::icd {
namespace {

constexpr auto image_shapes = std::to_array<ImageShape>({
    {CL_MEM_OBJECT_IMAGE1D, "image1d_t", 1, false, limits::image2d_side},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t", 1, false, limits::image_buffer_width},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", 1, true, limits::image2d_side},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t", 2, false, limits::image2d_side},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", 2, true, limits::image2d_side},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t", 3, false, limits::image3d_side},
});

cl_image_format to_opencl(isa::ImageFormat format) {
    return {static_cast<cl_channel_order>(format.order), static_cast<cl_channel_type>(format.type)};
}

isa::ImageFormat supported_format(const cl_image_format* given) {
    require(given != nullptr, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is null");
    const auto [order, type] = *given;
    require(order >= CL_R && order <= CL_ABGR && type >= CL_SNORM_INT8 && type <= CL_UNORM_INT_101010_2,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "{:#x} and {:#x} are not a channel order and a channel type",
            order, type);
    const isa::ImageFormat format{static_cast<isa::ChannelOrder>(order), static_cast<isa::ChannelType>(type)};
    require(isa::is_supported(format), CL_IMAGE_FORMAT_NOT_SUPPORTED,
            "the channel order {:#x} with the type {:#x} is not among those of clGetSupportedImageFormats",
            order, type);
    return format;
}

isa::ImageLayout layout_of(const cl_image_desc& description, isa::ImageFormat format) {
    const ImageShape& shape = shape_of(description.image_type);
    const auto checked = [&](const char* what, std::size_t size, std::size_t most) {
        require(size > 0 && size <= most, CL_INVALID_IMAGE_SIZE, "the {} is {}, and an {} takes from 1 to {}",
                what, size, shape.name, most);
        return size;
    };
    const std::size_t width = checked("width", description.image_width, shape.longest_side);
    const std::size_t height =
        shape.dimensions > 1 ? checked("height", description.image_height, shape.longest_side) : 1;
    std::size_t depth = 1;
    if (shape.has_layers) {
        depth = checked("number of layers", description.image_array_size, limits::image_layers);
    } else if (shape.dimensions == 3) {
        depth = checked("depth", description.image_depth, shape.longest_side);
    }
    return isa::dense_layout(format, width, height, depth);
}

void set_host_pitches(Memory& image, const cl_image_desc& description, bool has_pointer) {
    const std::size_t row_pitch = description.image_row_pitch;
    const std::size_t slice_pitch = shape_of(image.type).has_slices() ? description.image_slice_pitch : 0;
    require(has_pointer || (row_pitch == 0 && slice_pitch == 0), CL_INVALID_IMAGE_DESCRIPTOR,
            "there is a pitch but no host pointer");
    image.host_row_pitch = row_pitch == 0 ? image.layout.row_pitch : row_pitch;
    const std::size_t slice_bytes = image.host_row_pitch * image.layout.height;
    image.host_slice_pitch = slice_pitch == 0 ? slice_bytes : slice_pitch;
    require(image.host_row_pitch >= image.layout.row_pitch &&
                image.host_row_pitch % isa::texel_bytes(image.layout.format) == 0,
            CL_INVALID_IMAGE_DESCRIPTOR, "the row pitch {} is less than a row's {} bytes, or splits a texel",
            row_pitch, image.layout.row_pitch);
    require(image.host_slice_pitch >= slice_bytes, CL_INVALID_IMAGE_DESCRIPTOR,
            "the slice pitch {} is less than a slice's {} bytes", slice_pitch, slice_bytes);
}

cl_mem create_image_with_properties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, const cl_image_format* format,
                                    const cl_image_desc* description, void* pointer) {
    const auto image = std::make_shared<Memory>();
    image->context = find<Context>(context);
    image->properties = {properties, {}, CL_INVALID_PROPERTY};
    image->set_flags(flags, pointer);
    const isa::ImageFormat texel_format = supported_format(format);
    require(description != nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "the descriptor is null");
    require(description->num_mip_levels == 0 && description->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
            "stagesim's device has no mipmaps or multisampling");
    image->type = description->image_type;
    image->layout = layout_of(*description, texel_format);
    image->bytes = image->layout.slice_pitch * image->layout.depth;
    if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        require(description->buffer != nullptr, CL_INVALID_IMAGE_DESCRIPTOR, "the image's buffer is null");
        const std::shared_ptr buffer = find_buffer(description->buffer);
        require_same_context(*image, *buffer);
        require(image->bytes <= buffer->bytes, CL_INVALID_IMAGE_DESCRIPTOR,
                "the image has {} bytes, and its buffer {}", image->bytes, buffer->bytes);
        image->host_row_pitch = image->host_slice_pitch = image->bytes;
        image->become_part_of(buffer, 0, flags);
    } else {
        require(description->buffer == nullptr, CL_INVALID_OPERATION,
                "stagesim's device makes only an image1d_buffer_t from another memory object");
        set_host_pitches(*image, *description, pointer != nullptr);
        image->allocate(pointer);
    }
    return hand_over(image);
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* description, void* pointer) {
    return create_image_with_properties(context, nullptr, flags, format, description, pointer);
}

cl_mem create_image2d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                      std::size_t width, std::size_t height, std::size_t row_pitch, void* pointer) {
    const cl_image_desc description{.image_type = CL_MEM_OBJECT_IMAGE2D,
                                    .image_width = width,
                                    .image_height = height,
                                    .image_row_pitch = row_pitch};
    return create_image(context, flags, format, &description, pointer);
}

cl_mem create_image3d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                      std::size_t width, std::size_t height, std::size_t depth, std::size_t row_pitch,
                      std::size_t slice_pitch, void* pointer) {
    const cl_image_desc description{.image_type = CL_MEM_OBJECT_IMAGE3D,
                                    .image_width = width,
                                    .image_height = height,
                                    .image_depth = depth,
                                    .image_row_pitch = row_pitch,
                                    .image_slice_pitch = slice_pitch};
    return create_image(context, flags, format, &description, pointer);
}

void get_image_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
                       cl_image_format* formats, cl_uint* count) {
    find<Context>(context);
    require_valid_flags(flags & ~cl_mem_flags{CL_MEM_KERNEL_READ_AND_WRITE});
    require(std::ranges::count(image_shapes, type, &ImageShape::type) != 0, CL_INVALID_VALUE,
            "{:#x} is no type of image", type);
    std::vector<cl_image_format> supported;
    for (const isa::ChannelOrderInfo& order : isa::channel_orders) {
        for (const isa::ChannelTypeInfo& channel : isa::channel_types) {
            if (isa::is_supported({order.order, channel.type})) {
                supported.push_back(to_opencl({order.order, channel.type}));
            }
        }
    }
    deliver_list(supported, room, formats, count);
}

Answer image_info(cl_mem handle, cl_image_info query) {
    const std::shared_ptr image = find_image(handle);
    const ImageShape& shape = shape_of(image->type);
    const isa::ImageLayout& layout = image->layout;
    switch (query) {
    case CL_IMAGE_FORMAT:
        return answer<cl_image_format>(to_opencl(layout.format));
    case CL_IMAGE_ELEMENT_SIZE:
        return answer<std::size_t>(isa::texel_bytes(layout.format));
    case CL_IMAGE_ROW_PITCH:
        return answer<std::size_t>(image->host_row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return answer<std::size_t>(shape.has_slices() ? image->host_slice_pitch : 0);
    case CL_IMAGE_WIDTH:
        return answer<std::size_t>(layout.width);
    case CL_IMAGE_HEIGHT:
        return answer<std::size_t>(shape.dimensions > 1 ? layout.height : 0);
    case CL_IMAGE_DEPTH:
        return answer<std::size_t>(shape.dimensions == 3 ? layout.depth : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return answer<std::size_t>(shape.has_layers ? layout.depth : 0);
    case CL_IMAGE_BUFFER:
        return answer<cl_mem>(image->parent ? image->parent->handle() : nullptr);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES:
        return answer<cl_uint>(0);
    default:
        fail_unknown_query(query);
    }
}

} // namespace

const ImageShape& shape_of(cl_mem_object_type type) {
    const auto shape = std::ranges::find(image_shapes, type, &ImageShape::type);
    require(shape != image_shapes.end(), CL_INVALID_IMAGE_DESCRIPTOR, "{:#x} is no type of image", type);
    return *shape;
}

void add_image_functions(cl_icd_dispatch& table) {
    table.clCreateImage = entry<"clCreateImage", create_image>;
    table.clCreateImageWithProperties = entry<"clCreateImageWithProperties", create_image_with_properties>;
    table.clCreateImage2D = entry<"clCreateImage2D", create_image2d>;
    table.clCreateImage3D = entry<"clCreateImage3D", create_image3d>;
    table.clGetSupportedImageFormats = probe<"clGetSupportedImageFormats", get_image_formats>;
    table.clGetImageInfo = probe<"clGetImageInfo", image_info>;
}

} // namespace stagesim::tools::icd
