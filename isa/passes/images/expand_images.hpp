#pragma once

#include "isa/program/builder.hpp"

namespace stagesim::isa::passes {

/// Builds the loads, stores and arithmetic that a compound instruction on an image or a texture stands for.
void expand_image_call(Builder& builder, const Instruction& call);

} // namespace stagesim::isa::passes
