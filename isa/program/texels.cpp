#include "isa/program/texels.hpp"

#include "isa/program/evaluate.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace stagesim::isa {
namespace {

constexpr std::string_view component_letters = "rgba";
constexpr unsigned alpha_component = 3;
constexpr unsigned texel_word_bits = 32;

// The curve of IEC 61966-2-1.
float from_srgb(float stored) {
    return stored <= 0.04045F ? stored / 12.92F : std::pow((stored + 0.055F) / 1.055F, 2.4F);
}

float to_srgb(float linear) {
    return linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

std::int64_t highest_in(const ChannelTypeInfo& type) {
    return (std::int64_t{1} << (8 * type.bytes - (type.is_signed ? 1 : 0))) - 1;
}

/// Turns the stored numbers of one channel, extended to 32 bits, into the bits of a component.
void decode_channel(const ChannelTypeInfo& type, bool is_srgb, std::span<std::uint32_t> numbers) {
    const auto to_floats = [&](auto convert) {
        for (std::uint32_t& number : numbers) {
            number =
                std::bit_cast<std::uint32_t>(static_cast<float>(convert(static_cast<std::int32_t>(number))));
        }
    };
    const auto scale = static_cast<float>(highest_in(type));
    if (type.type == ChannelType::half_float) {
        to_floats([](std::int32_t bits) { return float_value(Type::f16, bits); });
    } else if (is_srgb) {
        to_floats([=](std::int32_t number) { return from_srgb(static_cast<float>(number) / scale); });
    } else if (type.is_normalized) {
        to_floats([=](std::int32_t number) { return std::max(static_cast<float>(number) / scale, -1.0F); });
    }
}

std::uint32_t encode_channel(const ChannelTypeInfo& type, bool is_srgb, std::uint32_t bits) {
    const std::int64_t highest = highest_in(type);
    if (type.color == ColorType::signed_integer) {
        return std::clamp<std::int64_t>(static_cast<std::int32_t>(bits), -highest - 1, highest);
    }
    if (type.color == ColorType::unsigned_integer) {
        return std::min<std::int64_t>(bits, highest);
    }
    const auto number = std::bit_cast<float>(bits);
    if (!type.is_normalized) {
        return type.type == ChannelType::half_float ? float_bits(Type::f16, number) : bits;
    }
    const auto scale = static_cast<float>(highest);
    const float scaled = std::isnan(number) ? 0 : (is_srgb ? to_srgb(number) : number) * scale;
    return std::lrint(std::clamp(scaled, type.is_signed ? -scale - 1 : 0, scale));
}

} // namespace

std::optional<ChannelPlace> place_read_as(ImageFormat format, unsigned component) {
    const std::string_view channels = info(format.order).channels;
    const bool is_shared = channels == "i" || (channels == "l" && component != alpha_component);
    const std::size_t channel = is_shared ? 0 : channels.find(component_letters[component]);
    if (channel == std::string_view::npos) {
        return std::nullopt;
    }
    const unsigned bits = 8 * info(format.type).bytes;
    const auto first_bit = static_cast<unsigned>(channel * bits);
    return ChannelPlace{first_bit / texel_word_bits, first_bit % texel_word_bits, bits};
}

std::optional<ChannelPlace> place_written_by(ImageFormat format, unsigned component) {
    const bool takes_red_alone =
        format.order == ChannelOrder::intensity || format.order == ChannelOrder::luminance;
    return takes_red_alone && component != 0 ? std::nullopt : place_read_as(format, component);
}

void decode_texels(ImageFormat format, const ConstWords& texels, const Words& colors, std::size_t count) {
    const ChannelTypeInfo& type = info(format.type);
    for (unsigned component = 0; component < colors.size(); ++component) {
        const std::span numbers(colors[component], count);
        const std::optional<ChannelPlace> place = place_read_as(format, component);
        if (!place) {
            const std::uint32_t one =
                type.color == ColorType::floating ? std::bit_cast<std::uint32_t>(1.0F) : 1;
            std::ranges::fill(numbers, component == alpha_component ? one : 0);
            continue;
        }
        const unsigned spare = texel_word_bits - place->bits;
        const auto extend = [spare, up = spare - place->shift,
                             is_signed = type.is_signed](std::uint32_t word) {
            return is_signed ? static_cast<std::uint32_t>(static_cast<std::int32_t>(word << up) >> spare)
                             : word << up >> spare;
        };
        std::ranges::transform(std::span(texels[place->word], count), numbers.begin(), extend);
        decode_channel(type, info(format.order).is_srgb && component != alpha_component, numbers);
    }
}

void encode_texels(ImageFormat format, const ConstWords& colors, const Words& texels, std::size_t count) {
    const ChannelTypeInfo& type = info(format.type);
    for (unsigned component = 0; component < colors.size(); ++component) {
        const std::optional<ChannelPlace> place = place_written_by(format, component);
        const bool is_srgb = info(format.order).is_srgb && component != alpha_component;
        for (std::size_t texel = 0; place && texel < count; ++texel) {
            const std::uint32_t stored = encode_channel(type, is_srgb, colors[component][texel]);
            texels[place->word][texel] |= stored << place->shift & place->mask();
        }
    }
}

} // namespace stagesim::isa
