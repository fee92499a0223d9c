#include "isa/program/image.hpp"

#include "isa/program/texels.hpp"

#include <algorithm>
#include <cstring>

namespace stagesim::isa {

bool is_supported(ImageFormat format) {
    if (std::ranges::count(channel_orders, format.order, &ChannelOrderInfo::order) == 0 ||
        std::ranges::count(channel_types, format.type, &ChannelTypeInfo::type) == 0) {
        return false;
    }
    const ChannelOrderInfo& order = info(format.order);
    const ChannelTypeInfo& type = info(format.type);
    if (order.is_srgb) {
        return format.type == ChannelType::unorm_int8;
    }
    if (format.order == ChannelOrder::depth) {
        return format.type == ChannelType::unorm_int16 || format.type == ChannelType::single_float;
    }
    if (format.order == ChannelOrder::intensity || format.order == ChannelOrder::luminance) {
        return type.color == ColorType::floating;
    }
    const bool is_rearranged = order.channels.size() == 4 && format.order != ChannelOrder::rgba;
    return !is_rearranged || type.bytes == 1;
}

const ChannelOrderInfo& info(ChannelOrder order) {
    return *std::ranges::find(channel_orders, order, &ChannelOrderInfo::order);
}

const ChannelTypeInfo& info(ChannelType type) {
    return *std::ranges::find(channel_types, type, &ChannelTypeInfo::type);
}

std::uint32_t texel_bytes(ImageFormat format) {
    return info(format.order).channels.size() * info(format.type).bytes;
}

void encode_texel(ImageFormat format, const std::array<std::uint32_t, 4>& color, std::span<std::byte> texel) {
    std::array<std::uint32_t, 4> words{};
    encode_texels(format, {color.data(), &color[1], &color[2], &color[3]},
                  {words.data(), &words[1], &words[2], &words[3]}, 1);
    std::memcpy(texel.data(), words.data(), texel_bytes(format));
}

bool is_usable(const ImageLayout& layout) {
    if (!is_supported(layout.format) || layout.width == 0 || layout.height == 0 || layout.depth == 0) {
        return false;
    }
    const std::uint64_t row = std::uint64_t{layout.width} * texel_bytes(layout.format);
    const std::uint64_t slice = std::uint64_t{layout.height - 1} * layout.row_pitch + row;
    return (layout.height == 1 || layout.row_pitch >= row) &&
           (layout.depth == 1 || layout.slice_pitch >= slice);
}

std::uint64_t image_bytes(const ImageLayout& layout) {
    return (layout.depth - 1) * layout.slice_pitch + std::uint64_t{layout.height - 1} * layout.row_pitch +
           std::uint64_t{layout.width} * texel_bytes(layout.format);
}

std::array<std::int32_t, 3> texel_at(const ImageLayout& layout, std::uint64_t offset) {
    const std::uint64_t z = layout.depth == 1 ? 0 : offset / layout.slice_pitch;
    offset -= z * layout.slice_pitch;
    const std::uint64_t y = layout.height == 1 ? 0 : offset / layout.row_pitch;
    const std::uint64_t x = (offset - y * layout.row_pitch) / texel_bytes(layout.format);
    return {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y), static_cast<std::int32_t>(z)};
}

ImageLayout dense_layout(ImageFormat format, std::uint32_t width, std::uint32_t height, std::uint32_t depth) {
    const std::uint32_t row_pitch = width * texel_bytes(format);
    return {width, height, depth, row_pitch, std::uint64_t{row_pitch} * height, format};
}

} // namespace stagesim::isa
