#pragma once

#include "isa/program/image.hpp"

// The conversions between texels and colours, as the OpenCL specification gives them. All need a supported
// format.
namespace stagesim::isa {

/// Four arrays: the words of some texels, or the bits of the red, green, blue and alpha of their colours.
using Words = std::array<std::uint32_t*, 4>;
using ConstWords = std::array<const std::uint32_t*, 4>;

void decode_texels(ImageFormat format, const ConstWords& texels, const Words& colors, std::size_t count);
/// The texels must hold zeros.
void encode_texels(ImageFormat format, const ConstWords& colors, const Words& texels, std::size_t count);

/// Where a channel lies among the words of its texel.
struct ChannelPlace {
    unsigned word = 0;
    unsigned shift = 0;
    unsigned bits = 0;

    std::uint32_t mask() const { return ((std::uint64_t{1} << bits) - 1) << shift; }
};

/// The channel that gives a component of a colour; nothing if that component is a constant.
std::optional<ChannelPlace> place_read_as(ImageFormat format, unsigned component);
/// The channel that stores a component of a colour; nothing if that component is dropped.
std::optional<ChannelPlace> place_written_by(ImageFormat format, unsigned component);

} // namespace stagesim::isa
