#include "isa/program/image_operations.hpp"

namespace stagesim::isa {

std::uint64_t property_of(const TextureDescriptor& image, ImageProperty property) {
    const ImageLayout& layout = image.layout;
    switch (property) {
    case ImageProperty::texels:
        return image.texels;
    case ImageProperty::width:
        return layout.width;
    case ImageProperty::height:
        return layout.height;
    case ImageProperty::depth:
        return layout.depth;
    case ImageProperty::row_pitch:
        return layout.row_pitch;
    case ImageProperty::slice_pitch:
        return layout.slice_pitch;
    case ImageProperty::channel_order:
        return static_cast<std::uint64_t>(layout.format.order);
    case ImageProperty::channel_type:
        return static_cast<std::uint64_t>(layout.format.type);
    case ImageProperty::texel_bytes:
        return texel_bytes(layout.format);
    case ImageProperty::color_type:
        return static_cast<std::uint64_t>(info(layout.format.type).color);
    }
    return 0;
}

} // namespace stagesim::isa
