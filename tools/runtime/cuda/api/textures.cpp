// Texture and surface objects. Each is the address of a descriptor in the device's memory.
#include "isa/program/image.hpp"
#include "tools/runtime/cuda/core/arrays.hpp"
#include "tools/runtime/cuda/core/properties.hpp"

#include <bit>

using namespace stagesim;
using namespace stagesim::tools::cudart;

namespace {

/// What the program has created an object from.
struct TextureSource {
    cudaResourceDesc resource;
    cudaTextureDesc sampling;
};
using Textures = std::map<Address, TextureSource>;

struct Texels {
    cudaChannelFormatDesc format;
    tools::protocol::Box rows;
};

Texels linear_texels(const cudaChannelFormatDesc& format, tools::protocol::Box rows) {
    const Location location = the<Allocations>().locate_on_device(rows);
    the<Allocations>().expose(*location.allocation);
    if ((location.address - location.allocation->address) % device_properties().textureAlignment != 0) {
        fail(cudaErrorInvalidValue, "a texture's memory must be aligned to {} bytes",
             device_properties().textureAlignment);
    }
    rows.address = location.address;
    return {format, rows};
}

Texels texels_of(const cudaResourceDesc& resource) {
    switch (resource.resType) {
    case cudaResourceTypeArray: {
        const Array& array = all<Array>().at(resource.res.array.array);
        Texels texels{array.format, array.shape()};
        texels.rows.address = array.allocation->address;
        return texels;
    }
    case cudaResourceTypeLinear: {
        const auto& linear = resource.res.linear;
        return linear_texels(linear.desc, bytes_at(linear.devPtr, linear.sizeInBytes));
    }
    case cudaResourceTypePitch2D: {
        const auto& pitched = resource.res.pitch2D;
        if (pitched.pitchInBytes % device_properties().texturePitchAlignment != 0) {
            fail(cudaErrorInvalidValue, "a texture's pitch must be a multiple of {} bytes",
                 device_properties().texturePitchAlignment);
        }
        return linear_texels(pitched.desc,
                             rows_at(pitched.devPtr, pitched.pitchInBytes,
                                     pitched.width * texel_bytes(pitched.desc), pitched.height));
    }
    case cudaResourceTypeMipmappedArray:
        refuse("a texture with mipmaps");
    }
    fail(cudaErrorInvalidValue, "the resource's type is unknown");
}

isa::ChannelType channel_type_of(const cudaChannelFormatDesc& format, const cudaTextureDesc& sampling) {
    using enum isa::ChannelType;
    if (format.f == cudaChannelFormatKindFloat) {
        return format.x == 16 ? half_float : single_float;
    }
    const bool is_signed = format.f == cudaChannelFormatKindSigned;
    if (sampling.readMode == cudaReadModeNormalizedFloat) {
        if (format.x == 32) {
            fail(cudaErrorInvalidNormSetting, "integers of 32 bits cannot be read as normalised floats");
        }
        return format.x == 8 ? (is_signed ? snorm_int8 : unorm_int8)
                             : (is_signed ? snorm_int16 : unorm_int16);
    }
    if (sampling.filterMode == cudaFilterModeLinear) {
        fail(cudaErrorInvalidFilterSetting, "a linear filter needs a texture that is read as floats");
    }
    if (format.x == 32) {
        return is_signed ? signed_int32 : unsigned_int32;
    }
    return format.x == 8 ? (is_signed ? signed_int8 : unsigned_int8)
                         : (is_signed ? signed_int16 : unsigned_int16);
}

isa::ImageFormat image_format_of(const cudaChannelFormatDesc& format, const cudaTextureDesc& sampling) {
    using enum isa::ChannelOrder;
    const isa::ChannelType type = channel_type_of(format, sampling);
    const isa::ChannelOrder order = format.w != 0 ? rgba : format.y != 0 ? rg : r;
    if (sampling.sRGB == 0 || type != isa::ChannelType::unorm_int8) {
        return {order, type};
    }
    if (order != rgba) {
        refuse("an sRGB texture with fewer than four channels");
    }
    return {srgba, type};
}

isa::AddressMode address_mode_of(cudaTextureAddressMode mode) {
    switch (mode) {
    case cudaAddressModeWrap:
        return isa::AddressMode::repeat;
    case cudaAddressModeClamp:
        return isa::AddressMode::clamp_to_edge;
    case cudaAddressModeMirror:
        return isa::AddressMode::mirrored_repeat;
    case cudaAddressModeBorder:
        return isa::AddressMode::border;
    }
    fail(cudaErrorInvalidValue, "an address mode is unknown");
}

isa::TextureDescriptor descriptor_of(const cudaResourceDesc& resource, cudaTextureDesc sampling) {
    if (resource.resType == cudaResourceTypeLinear) {
        // Linear memory is fetched by index, and gives zeros outside its range.
        sampling = {.addressMode = {cudaAddressModeBorder, cudaAddressModeBorder, cudaAddressModeBorder},
                    .readMode = sampling.readMode};
    }
    const auto [format, rows] = texels_of(resource);
    const auto narrow = [](std::uint64_t size) {
        return static_cast<std::uint32_t>(size);
    };
    isa::TextureDescriptor descriptor{
        .texels = rows.address,
        .layout = {narrow(rows.row_bytes / texel_bytes(format)), narrow(rows.rows), narrow(rows.slices),
                   narrow(rows.row_pitch), rows.slice_pitch, image_format_of(format, sampling)},
        .border_color = std::bit_cast<std::array<std::uint32_t, 4>>(sampling.borderColor)};
    require(descriptor.layout.width != 0 && descriptor.layout.height != 0, "the texture is empty");
    for (std::size_t axis = 0; axis < descriptor.samplers.size(); ++axis) {
        descriptor.samplers[axis] =
            isa::make_sampler(sampling.normalizedCoords != 0, address_mode_of(sampling.addressMode[axis]),
                              sampling.filterMode == cudaFilterModeLinear);
    }
    return descriptor;
}

Address create_texture(const cudaResourceDesc& resource, const cudaTextureDesc& sampling) {
    const isa::TextureDescriptor descriptor = descriptor_of(resource, sampling);
    const Address address = the<Allocations>().allocate(sizeof descriptor, MemoryKind::opaque).address;
    write_rows({site()}, {address, sizeof descriptor}, &descriptor);
    the<Textures>()[address] = {resource, sampling};
    return address;
}

const TextureSource& texture_at(Address object) {
    require(the<Textures>().contains(object), "the object was never created, or has been destroyed");
    return the<Textures>()[object];
}

void destroy_texture(Address object) {
    if (object != 0) {
        texture_at(object);
        the<Allocations>().free(the<Allocations>().starting_at(pointer_to(object)), {site()});
        the<Textures>().erase(object);
    }
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* result, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
    return api(__func__, [&] {
        if (view != nullptr) {
            refuse("a texture with a resource view");
        }
        pointee(result) = create_texture(pointee(resource), pointee(sampling));
    });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return api(__func__, [&] { destroy_texture(texture); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* result, cudaTextureObject_t texture) {
    return api(__func__, [&] { pointee(result) = texture_at(texture).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* result, cudaTextureObject_t texture) {
    return api(__func__, [&] { pointee(result) = texture_at(texture).sampling; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* result, const cudaResourceDesc* resource) {
    return api(__func__, [&] {
        require(pointee(resource).resType == cudaResourceTypeArray, "a surface needs an array");
        pointee(result) = create_texture(*resource, {});
    });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
    return api(__func__, [&] { destroy_texture(surface); });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* result, cudaSurfaceObject_t surface) {
    return api(__func__, [&] { pointee(result) = texture_at(surface).resource; });
}
