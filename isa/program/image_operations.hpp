#pragma once

#include "isa/program/image.hpp"

// The constants that the instructions on images and textures take as operands.
namespace stagesim::isa {

/// CUDA's stagesim/textures.h repeats these values.
enum class ImageProperty : std::uint8_t {
    texels,
    width,
    height,
    depth,
    row_pitch,
    slice_pitch,
    channel_order,
    channel_type,
    texel_bytes,
    color_type,
};

std::uint64_t property_of(const TextureDescriptor& image, ImageProperty property);

enum class ImageProblem : std::uint8_t {
    /// The numbers of these two are the texel's x, y and z.
    read_outside,
    write_outside,
    /// The first number of these two is the ColorType of the call.
    read_of_other_type,
    write_of_other_type,
    /// The first number is the sampler.
    unsuited_sampler,
};

constexpr bool has_layers(ImageShape shape) {
    return shape == ImageShape::image1d_array || shape == ImageShape::image2d_array;
}

/// How many coordinates address a texel, the layer included.
constexpr unsigned coordinate_count(ImageShape shape) {
    constexpr std::array<unsigned, 6> counts{1, 1, 2, 2, 3, 3};
    return counts[static_cast<unsigned>(shape)];
}

/// Whether a coordinate counts along x, y or z: a layer always counts along z.
constexpr unsigned axis_of(ImageShape shape, unsigned coordinate) {
    return shape == ImageShape::image1d_array && coordinate == 1 ? 2 : coordinate;
}

} // namespace stagesim::isa
