#include "isa/program/image.hpp"

#include "isa/program/evaluate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace stagesim::isa {
namespace {

float to_srgb(float linear) {
    return linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

std::uint64_t encode_channel(const ChannelTypeInfo& channel, std::uint32_t bits, bool is_srgb) {
    const std::int64_t highest = (std::int64_t{1} << (8 * channel.bytes - (channel.is_signed ? 1 : 0))) - 1;
    if (channel.color == ColorType::signed_integer) {
        return std::clamp<std::int64_t>(static_cast<std::int32_t>(bits), -highest - 1, highest);
    }
    if (channel.color == ColorType::unsigned_integer) {
        return std::min<std::int64_t>(bits, highest);
    }
    const auto number = std::bit_cast<float>(bits);
    if (!channel.is_normalized) {
        return channel.type == ChannelType::half_float ? float_bits(Type::f16, number) : bits;
    }
    const auto scale = static_cast<float>(highest);
    const float scaled = std::isnan(number) ? 0 : (is_srgb ? to_srgb(number) : number) * scale;
    return std::lrint(std::clamp(scaled, channel.is_signed ? -scale - 1 : 0, scale));
}

} // namespace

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
    constexpr std::string_view components = "rgba";
    const ChannelOrderInfo& order = info(format.order);
    const ChannelTypeInfo& type = info(format.type);
    for (const char channel : order.channels) {
        const std::size_t component = channel == 'i' || channel == 'l' ? 0 : components.find(channel);
        const std::uint64_t bits = encode_channel(type, color[component], order.is_srgb && channel != 'a');
        std::memcpy(texel.data(), &bits, type.bytes);
        texel = texel.subspan(type.bytes);
    }
}

ImageLayout dense_layout(ImageFormat format, std::uint32_t width, std::uint32_t height, std::uint32_t depth) {
    const std::uint32_t row_pitch = width * texel_bytes(format);
    return {width, height, depth, row_pitch, std::uint64_t{row_pitch} * height, format};
}

} // namespace stagesim::isa
