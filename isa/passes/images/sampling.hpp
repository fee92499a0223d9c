#pragma once

#include "isa/passes/images/image_view.hpp"

#include <span>

namespace stagesim::isa::passes {

/// Reads a colour as the sampler says, by the formulas of the OpenCL specification. A texture object has a
/// sampler for each axis, and rounds its weights as a card does. Only floats are filtered.
Color sample(ImageView& image, std::span<const Value> samplers, std::span<const Value> coordinates,
             bool may_filter);

/// Whether the sampler has the mode `repeat` or `mirrored_repeat`.
Term repeats(const Term& sampler);

} // namespace stagesim::isa::passes
