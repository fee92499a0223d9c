#pragma once

#include "sim/inputs/slots.hpp"

namespace stagesim::sim::inputs {

/// What an argument says of an image or a texture object, beside its texels.
struct ImageArgument {
    isa::ImageLayout layout;
    bool is_left_out = false;
    /// Set for a CUDA texture or surface object.
    std::optional<std::uint32_t> sampler{};
};

/// Takes the layouts of images out of the arguments, and returns them by slot. Each such slot becomes a plain
/// buffer of texels, and its argument one for such a buffer.
std::map<std::size_t, ImageArgument> take_images(Slots& slots, const Launch& launch, Arguments& arguments);

} // namespace stagesim::sim::inputs
