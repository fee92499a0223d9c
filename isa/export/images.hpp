#pragma once

#include "isa/export/writer.hpp"

// Images and samplers, which only OpenCL C has.
namespace stagesim::isa::exporting {

/// The type of an image or a sampler parameter, such as "__read_only image2d_t".
std::string image_or_sampler_type(Writer& writer, const Parameter& parameter);

void write_image_read(Writer& writer, const Instruction& read);
void write_image_write(Writer& writer, const Instruction& write);
void write_image_property(Writer& writer, const Instruction& query);

/// The ISA's global fence also orders images, for which OpenCL C has a flag of its own.
std::string with_image_fence(const Writer& writer, const std::string& flags);

} // namespace stagesim::isa::exporting
