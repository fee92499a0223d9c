#pragma once

#include "isa/program/program.hpp"

#include <string>

// Images and samplers as arguments and messages spell them.
namespace stagesim::isa {

inline constexpr std::string_view image_prefix = "image:";

struct ImageText {
    ImageLayout layout;
    /// What follows the layout, such as "iota" or "photo.npy"; empty if nothing does.
    std::string contents;
};

/// The format that an image gets if none is given: four channels of 32 bits.
ImageFormat usual_format(const ImageType& type);

/// Reads "WxHxD:ORDER:TYPE:ROW_PITCH:SLICE_PITCH:CONTENTS", of which only the width is needed. Throws an
/// Error that says what is expected.
ImageText parse_image(std::string_view text, const ImageType& type);

/// A texel as it is stored, such as `uchar4` for unorm_int8.
ElementType texel_type(ImageFormat format);
/// The argument for a buffer of the image's texels. The contents leave out the count, so "fill:7" may become
/// "fill:64:7".
std::string texel_argument(const ImageText& image);

/// Reads a list such as "linear,repeat,normalized". Throws an Error that lists the words.
std::uint32_t parse_sampler(std::string_view text);
std::string sampler_text(std::uint32_t sampler);

/// "image2d_array_t"
std::string_view name_of(ImageShape shape);
/// "f", "i" or "ui", as at the end of `read_imagef`.
std::string_view suffix_of(ColorType color);
/// "64x32"
std::string size_text(ImageShape shape, const ImageLayout& layout);
/// "(3,16)": the coordinates of the texel at x, y and z, as a kernel would give them.
std::string texel_text(ImageShape shape, const std::array<std::int32_t, 3>& texel);

} // namespace stagesim::isa
